import fc from 'fast-check';
import { expect, it } from 'vitest';
import { checkContract } from './check.js';
import { flatValuesOf } from './flat-schema.js';
import { resolveParams } from './resolve.js';

const some = (model) => fc.record(model, { requiredKeys: [], noNullPrototype: true });
const rarely = (arbitrary) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, arbitrary);
const value = fc.constantFrom('', 'a', 'ab', 'abc', '😀', '😀😀', '1', 0, 1, 2, 1.5, true, null, [], {});
const named = (arbitrary) => fc.dictionary(fc.constantFrom('a', 'b', '__proto__'), arbitrary, { maxKeys: 2 });
const count = rarely(fc.integer({ min: 0, max: 3 }));

const property = some({
  type: fc.constantFrom('string', 'number', 'integer', 'boolean', 'object', 'null', ['string', 'null']),
  enum: rarely(fc.array(value, { minLength: 1 })),
  default: rarely(value),
  allOf: rarely(fc.constant([{ default: 'a' }])),
  ...Object.fromEntries(['minLength', 'maxLength', 'minimum', 'maximum'].map((keyword) => [keyword, count])),
});
const contracts = fc.record({
  inputSchema: some({
    properties: named(property),
    required: fc.subarray(['a', 'b']),
    additionalProperties: fc.boolean(),
    minProperties: count,
  }),
  defaultParams: fc.oneof(fc.constant({}), named(value)),
  strict: fc.boolean(),
});

const asJson = (data) => JSON.parse(JSON.stringify(data));

function isLegal(contract) {
  try {
    checkContract(contract);
    return true;
  } catch {
    return false;
  }
}

it('gives exactly what the validator does, where it gives anything', () => {
  let withValues = 0;
  fc.assert(
    fc.property(contracts.map(asJson), fc.array(named(value).map(asJson), { minLength: 20 }), (contract, calls) => {
      const plain = calls.filter((params) => flatValuesOf(contract, params));
      if (plain.length === 0 || !isLegal(contract)) return;
      // A keyword that the plain reading does not know sends the same call to the validator.
      const compiled = { ...contract, inputSchema: { ...contract.inputSchema, $comment: '' } };
      for (const params of plain) {
        expect(flatValuesOf(compiled, params)).toBeUndefined();
        const values = [...flatValuesOf(contract, params)];
        expect(values).toEqual([...resolveParams(compiled, params, true)]);
        if (values.length > 0) withValues++;
      }
    }),
    { numRuns: 3000 },
  );
  expect(withValues).toBeGreaterThan(300);
});
