import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkContract, resolveParams } from './index.js';

function call(inputSchema, params, { defaultParams = {}, strict = false, typed = true } = {}) {
  const contract = { inputSchema, defaultParams, strict };
  checkContract(contract);
  try {
    return { values: Object.fromEntries(resolveParams(contract, params, typed)) };
  } catch (error) {
    expect(error.code).toBe('invalid_params');
    return { faults: error.extensions.errors.map(({ path, message }) => `${path}: ${message}`) };
  }
}
const closed = (properties) => ({ properties, required: Object.keys(properties), additionalProperties: false });
const exactly = (schema, x) => call(closed({ x: schema }), { x }, { strict: true });
const loosely = (schema, x) => call({ ...closed({ x: schema }), $defs: { n: INTEGER } }, { x });
const listOf = (items) => ({ type: 'array', items });
const [STRING, INTEGER, NUMBER, NULL] = ['string', 'integer', 'number', 'null'].map((type) => ({ type }));
const X = { $ref: '#/properties/x' };

describe('a whole number with more digits than JSON keeps', () => {
  const id = JSON.parse('12345678901234567890');

  it.each([id, -id, 2 ** 53, id * 1000, JSON.parse('1234567890123450001'), [{ deep: id }]])(
    'is refused in a call, as in %j',
    (x) => {
      expect(call({ properties: { x: {} } }, { x }).faults).toEqual([expect.stringMatching(/^x: .*as a string/)]);
    },
  );

  it.each([Number.MAX_SAFE_INTEGER, 6.02e23, 0.1 + 0.2, '12345678901234567890'])('is not %j', (x) => {
    expect(call({ properties: { x: {} } }, { x, dropped: id })).toEqual({ values: { x } });
  });

  it('is refused as a default, but not as a bound', () => {
    expect(() => call({ properties: { x: {} } }, {}, { defaultParams: { x: id } })).toThrow(/defaultParams.x/);
    expect(() => call({ properties: { x: { default: id } } }, {})).toThrow(/x.default/);
    expect(call({ properties: { x: { maximum: id } } }, { x: 1 })).toEqual({ values: { x: 1 } });
  });
});

describe('gathering', () => {
  it('drops unknown keys, which a strict skill refuses', () => {
    expect(call(closed({ a: STRING }), { a: '', b: 1 })).toEqual({ values: { a: '' } });
    expect(call(closed({ a: STRING }), { a: 1, b: 1 }, { strict: true }).faults).toEqual([
      'b: is not allowed by the schema; leave it out',
      'a: must be a string',
    ]);
  });

  it("prefers the caller, then defaultParams, then the schema's default if it is valid", () => {
    const text = { ...STRING, default: 'schema' };
    const properties = { a: text, b: text, c: { $ref: '#/properties/a' }, d: { ...STRING, default: null } };
    const { values } = call({ properties }, { a: '', b: null }, { defaultParams: { a: 'skill', b: 'skill' } });
    expect(values).toEqual({ a: '', b: 'skill', c: 'schema' });
  });

  it('takes null as a value for a required parameter', () => {
    expect(loosely(STRING, null).faults).toEqual(['x: must be a string']);
    expect(loosely(NULL, null).values).toEqual({ x: null });
  });

  it('keeps the keys that only defaultParams has from a closed schema', () => {
    expect(call(closed({}), { a: 2 }, { defaultParams: { a: 1, b: 1 } }).values).toEqual({ a: 2, b: 1 });
  });

  it('judges a key that only a branch mentions, but does not pass it on', () => {
    const schema = { allOf: [{ properties: { a: INTEGER }, required: ['a'] }] };
    expect(call(schema, { a: '1' })).toEqual({ values: {} });
    expect(call(schema, { a: 'x' }).faults).toEqual(['a: must be an integer']);
  });

  it.each(['__proto__', 'constructor', 'toString', 'valueOf'])('takes %s for an ordinary name', (name) => {
    const schema = closed({ [name]: INTEGER });
    expect(Object.entries(call(schema, { [name]: '1' }).values)).toEqual([[name, 1]]);
    expect(Object.entries(call(schema, {}, { defaultParams: { [name]: 2 } }).values)).toEqual([[name, 2]]);
    expect(call(schema, {}).faults).toEqual([`${name}: is required, and must be an integer`]);
    expect(exactly(schema, { [name]: {} }).faults).toEqual([`x.${name}: must be an integer`]);
    expect(exactly({ const: { [name]: {} } }, { [name]: {} }).faults).toBeUndefined();
    expect(exactly({ uniqueItems: true }, [{ [name]: 1 }, { [name]: 1 }]).faults).toHaveLength(1);
    expect(exactly({ dependentRequired: { [name]: ['a'] } }, { [name]: 1 }).faults).toHaveLength(1);
    const unevaluated = { anyOf: [{ properties: { a: {} } }], unevaluatedProperties: false };
    expect(exactly(unevaluated, { a: 1, [name]: 1 }).faults).toHaveLength(1);
  });
});

describe('conversion', () => {
  it.each([
    [INTEGER, '-5', -5],
    [INTEGER, '5.0', 5],
    [NUMBER, '1.50e2', 150],
    [NUMBER, '0.1', 0.1],
    [{ type: 'boolean' }, 'False', false],
    [{ type: ['string', 'integer'] }, '5', '5'],
    [{}, '5', '5'],
    [{ anyOf: [INTEGER, NULL] }, '5', 5],
    [{ oneOf: [INTEGER, NULL] }, 'null', null],
    [{ anyOf: [STRING, NULL] }, 'null', 'null'],
    [{ $ref: '#/$defs/n' }, '5', 5],
    [{ enum: ['auto', 1, 2] }, '2', 2],
    [{ const: 2 }, '2', 2],
    [listOf(STRING), 'a, b', ['a', 'b']],
    [listOf(STRING), '5', ['5']],
    [listOf(STRING), '["a,b","12345678901234567890"]', ['a,b', '12345678901234567890']],
    [listOf({ $ref: '#/$defs/n' }), '1,2', [1, 2]],
    [{ type: 'array', prefixItems: [STRING], items: INTEGER }, '1,2', ['1', 2]],
    [{ anyOf: [listOf(INTEGER), NULL] }, ['1'], [1]],
    [{ anyOf: [listOf({ type: 'boolean' }), listOf(INTEGER)] }, '1,2', [1, 2]],
    [{ type: 'object', properties: { n: INTEGER } }, '{"n":"1"}', { n: 1 }],
    [
      { patternProperties: { '^s': STRING }, additionalProperties: INTEGER },
      { s: '1', n: '1' },
      { s: '1', n: 1 },
    ],
    [{ if: { required: ['n'] }, then: { properties: { n: INTEGER } } }, { n: '1' }, { n: 1 }],
  ])('reads for %j %j as %j', (schema, given, x) => {
    const before = structuredClone(given);
    expect(loosely(schema, given)).toEqual({ values: { x } });
    expect(given).toEqual(before);
  });

  it.each([
    ...['', ' ', '0x10', '007', '1e400', '1e-400', 'NaN', '1,5', '9007199254740993', 'true'].map((x) => [NUMBER, x]),
    [INTEGER, '3.5'],
    [INTEGER, '1.00000000000000000001'],
    [{ type: 'boolean' }, '1'],
    [STRING, 5],
    [listOf(STRING), ''],
    [listOf(STRING), '["a",'],
    [listOf(INTEGER), '[9007199254740993]'],
    [{ type: 'object' }, '[]'],
    [listOf(X), 'word'],
  ])('refuses for %j %j', (schema, given) => {
    expect(loosely(schema, given).faults).toHaveLength(1);
  });

  it('converts for a strict skill only what has no types', () => {
    expect(exactly(INTEGER, '5').faults).toEqual(['x: must be an integer']);
    expect(call(closed({ x: INTEGER }), { x: '5' }, { strict: true, typed: false }).values).toEqual({ x: 5 });
  });

  it('reads back every number that JSON can write', () => {
    const numbers = fc.double({ noNaN: true, noDefaultInfinity: true });
    fc.assert(fc.property(numbers, (x) => loosely(NUMBER, JSON.stringify(x)).values.x === x));
  });
});

describe('faults', () => {
  it.each([
    [
      listOf(closed({ to: STRING })),
      [{ to: 1 }, {}],
      ['x[0].to: must be a string', 'x[1].to: is required, and must be a string'],
    ],
    [{ enum: ['add', 1] }, 'secret', ['x: must be one of "add", 1']],
    [{ anyOf: [{ const: 'a' }, { const: 'b' }] }, 'secret', ['x: must be one of "a", "b"']],
    [{ anyOf: [{ ...INTEGER, minimum: 1 }, NULL] }, 0, ['x: must be an integer and be at least 1, or be null']],
    [{ anyOf: [closed({ 'a b': STRING }), STRING] }, { 'a b': 1 }, ['x["a b"]: must be a string']],
    [{ oneOf: [INTEGER, NUMBER] }, 1, ['x: must be an integer, or be a number (exactly one of these)']],
    [{ maxLength: 1, pattern: '^a' }, 'secret', ['x: must have at most 1 character', 'x: must match the pattern ^a']],
    [{ format: 'date' }, '2031-02-30', [expect.stringContaining('format date, like 2031-12-31')]],
    [{ format: 'uri' }, `a:${'b'.repeat(8191)}`, [expect.stringContaining('8192')]],
    [{ not: { const: 1 } }, 1, ['x: must not be an integer and be 1']],
    [{ contains: STRING, minContains: 2 }, ['a', 1], ['x: must have 2 or more items that each must be a string']],
    [{ propertyNames: { maxLength: 1 } }, { ab: 1 }, ['x.ab: has a name that must have at most 1 character']],
    [{ dependencies: { a: ['b'], c: false } }, { a: 1 }, ['x.b: is required when a is given']],
    [{ items: [STRING], additionalItems: false }, ['a', 1], ['x[1]: is not allowed by the schema; leave it out']],
    [{ multipleOf: 0.01 }, 19.999, ['x: must be a multiple of 0.01']],
    [{ ...STRING, nullable: true }, null, ['x: must be a string']],
    [{ ...STRING, $async: true }, 1, ['x: must be a string']],
    [NUMBER, Infinity, ['x: must hold no number beyond ±1.79e308']],
  ])('are clear for %j', (schema, x, faults) => {
    expect(exactly(schema, x).faults).toEqual(faults);
  });

  it.each([
    [{ multipleOf: 0.01 }, 19.99],
    [{ format: 'int32' }, 2 ** 40],
    [{ format: 'date', formatMaximum: '2000-01-01' }, '2031-01-01'],
    [{ nullable: true, id: 'a', discriminator: { propertyName: 'a' }, origin: 1, standsFor: 1 }, {}],
    [{ const: { $data: '1/y' } }, { $data: '1/y' }],
  ])('are none for %j', (schema, x) => {
    expect(exactly(schema, x)).toEqual({ values: { x } });
  });

  it('are found just where plain Ajv finds some', () => {
    const leaf = fc.constantFrom(true, false, STRING, INTEGER, { enum: [1, 'a', []] }, { required: ['a'] });
    const { schema } = fc.letrec((tie) => {
      const [one, some] = [tie('schema'), fc.array(tie('schema'), { minLength: 1, maxLength: 2 })];
      const keywords = Object.entries({
        ...{ not: one, items: one, additionalProperties: one, propertyNames: one },
        ...{ anyOf: some, oneOf: some, allOf: some, properties: fc.record({ a: one }) },
      }).map(([keyword, value]) => fc.record({ [keyword]: value }));
      const pair = fc.tuple(fc.oneof(...keywords), fc.oneof(...keywords)).map(([a, b]) => ({ ...a, ...b }));
      return { schema: fc.oneof({ maxDepth: 2 }, leaf, pair, fc.record({ if: one, then: one, else: one })) };
    });
    const ajv = new Ajv2020({ strict: false });
    const agrees = (generated) => {
      const validate = ajv.compile(generated);
      for (const x of [1, 'a', null, [], [1, 'a'], {}, { a: 1 }, { a: 'a', b: [] }]) {
        expect(exactly(generated, x)).toEqual(
          validate(x) ? { values: { x } } : { faults: expect.arrayContaining([expect.any(String)]) },
        );
      }
    };
    fc.assert(fc.property(schema, agrees), { numRuns: 150 });
  });
});

describe('large input', () => {
  const many = (length, make) => Array.from({ length }, (_, index) => make(index));

  it('gives the first 100 faults', () => {
    const { faults } = exactly(listOf(X), many(200_000, Number));
    expect(faults).toHaveLength(100);
    expect(faults[99]).toBe('x[99]: must be an array');
  });

  it('does not count the faults of a branch that loses', () => {
    expect(exactly({ anyOf: [listOf(STRING), listOf(INTEGER)] }, many(10_000, Number)).faults).toBeUndefined();
  });

  it('finds equal objects among many, whatever the order of their keys', () => {
    const rows = many(50_000, (a) => ({ a, b: 0 }));
    expect(exactly({ uniqueItems: true }, rows).faults).toBeUndefined();
    expect(exactly({ uniqueItems: true }, [...rows, { b: 0, a: 7 }]).faults).toEqual([
      'x: must have no two equal items',
    ]);
  });

  it('runs a pattern that backtracking would never finish', () => {
    expect(exactly({ pattern: '^(a+)+$' }, `${'a'.repeat(10_000)}!`).faults).toEqual([
      'x: must match the pattern ^(a+)+$',
    ]);
  });

  it('is refused when it takes too many steps, and the next call starts afresh', () => {
    const schema = { pattern: 'a[ab]{900}c|^ok$' };
    expect(exactly(schema, 'a'.repeat(100_000)).faults).toEqual([expect.stringContaining('too large to check')]);
    expect(exactly(schema, 'ok').faults).toBeUndefined();
  });

  it('is nested at most 32 levels, as JSON or as text', () => {
    const text = (levels) => '['.repeat(levels) + ']'.repeat(levels);
    const tooDeep = ['x: must be nested at most 32 levels deep'];
    const deep = JSON.parse(text(100_000));
    expect(loosely(listOf(X), text(32)).faults).toBeUndefined();
    expect(loosely(listOf(X), JSON.parse(text(33))).faults).toEqual(tooDeep);
    expect(loosely({}, deep).faults).toEqual(tooDeep);
    expect(call({}, { x: deep }, { defaultParams: { x: 1 } }).faults).toEqual(tooDeep);
    expect(loosely({ type: 'array' }, text(100_000)).faults).toEqual(['x: must be an array']);
  });
});
