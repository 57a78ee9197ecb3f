import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { placeholdersOf, staticTextOf } from '#template';
import { contentChanges } from './content.js';

const made = async (flags) => {
  const {
    template,
    inputSchema = { type: 'object', properties: {} },
    defaultParams = {},
    strict = false,
  } = await contentChanges(flags);
  return { template, inputSchema, defaultParams, strict };
};
const string = { type: 'string' };

describe('a new skill', () => {
  test('has a string for each placeholder, required unless it has a default', async () => {
    expect(await made({ template: '{{tone}} {{name}} \\{{not}}', default: [['tone', '5']] })).toMatchObject({
      inputSchema: { type: 'object', properties: { name: string, tone: string }, required: ['name'] },
      defaultParams: { tone: '5' },
    });
  });

  test('takes the text after its slug as `input`, wherever that stands', async () => {
    expect((await made({ template: 'To {{language}}: {{input}}' })).inputSchema.required).toEqual([
      'input',
      'language',
    ]);
  });

  test('is closed and wholly required when strict, with defaults last', async () => {
    const { inputSchema } = await made({ template: '{{a}} {{b}}', default: [['a', 'x']], strict: true });
    expect(inputSchema).toMatchObject({ required: ['b', 'a'], additionalProperties: false });
  });

  test('may have parameters named like those of a prototype', async () => {
    const skill = await made({
      template: '{{__proto__}} {{constructor}}',
      default: [['__proto__', 'x']],
      param: [['__proto__', 'odd']],
    });
    expect(JSON.stringify([skill.inputSchema.properties, skill.inputSchema.required, skill.defaultParams])).toBe(
      '[{"constructor":{"type":"string"},"__proto__":{"type":"string","description":"odd"}},["constructor"],{"__proto__":"x"}]',
    );
  });

  test('gets JSON defaults only where its schema takes no text', async () => {
    const schema = JSON.stringify({ properties: { n: { type: 'integer' }, s: { type: ['string', 'null'] } } });
    const { defaultParams } = await made({
      template: '{{n}}{{s}}',
      schema,
      default: [
        ['n', '5'],
        ['s', '5'],
      ],
    });
    expect(defaultParams).toEqual({ n: 5, s: '5' });
  });

  test('made plain keeps any text, and has only an optional input', async () => {
    const pieces = fc.array(fc.constantFrom('{{', '}}', '{', '\\', 'input', 'a', ' ', '\n'));
    await fc.assert(
      fc.asyncProperty(pieces, async (parts) => {
        const text = `x${parts.join('')}`;
        const { template, inputSchema } = await made({ template: text, plain: true });
        expect(placeholdersOf(template)).toEqual(['input']);
        expect(staticTextOf(template)).toBe(`${text.trimEnd()}\n\n`);
        expect(inputSchema.required).toEqual([]);
      }),
    );
  });

  test.each([
    [{ template: '{{name}}', default: [['nmae', 'x']] }, 'no parameter "nmae". It has: name.'],
    [{ template: ' \n' }, 'empty'],
    [{ template: 'x', schema: '{"type": }' }, 'not valid JSON'],
    [{ file: '-', schema: '-' }, 'Only one'],
    [{ plain: true }, '--plain goes with'],
  ])('is refused for %j', async (flags, message) => {
    await expect(made(flags)).rejects.toThrow(message);
  });
});

describe('an edit', () => {
  test('keeps an inferred schema in step, with descriptions, and drops the defaults of what has gone', async () => {
    const skill = await made({ template: '{{a}} {{b}}', param: [['a', 'First']], default: [['b', 'x']] });
    expect(await contentChanges({ template: '{{a}} {{c}}' }, skill)).toEqual({
      template: '{{a}} {{c}}',
      inputSchema: {
        type: 'object',
        properties: { a: { ...string, description: 'First' }, c: string },
        required: ['a', 'c'],
      },
      defaultParams: {},
    });
  });

  test('leaves a schema that someone wrote', async () => {
    const skill = await made({ template: '{{n}}', schema: '{"properties": {"n": {"type": "integer"}}}' });
    expect(await contentChanges({ template: '{{m}}' }, skill)).toEqual({ template: '{{m}}' });
  });

  test('sends only what was given', async () => {
    expect(await contentChanges({ name: 'Hi' }, await made({ template: 'Hi' }))).toEqual({ name: 'Hi' });
  });

  test('changes one default and keeps the others', async () => {
    const skill = await made({
      template: '{{a}}{{b}}{{c}}',
      default: [
        ['a', '1'],
        ['b', '2'],
      ],
    });
    expect(await contentChanges({ default: [['c', '3']], unsetDefault: ['a'] }, skill)).toMatchObject({
      inputSchema: { required: ['a'] },
      defaultParams: { b: '2', c: '3' },
    });
  });
});
