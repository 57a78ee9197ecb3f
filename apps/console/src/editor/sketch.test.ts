import { expect, it } from 'vitest';
import { BLANK, changedFields } from './draft.js';
import { parametersOf, roundedNumberIn, textParameterOf } from './parameters.js';
import { draftOf, sketchOf, withKeptParameter, withTemplate } from './sketch.js';

const described = (description: string) => ({ type: 'string', description });
const saved = (template: string) => ({
  ...BLANK,
  template,
  inputSchema: {
    type: 'object',
    properties: { tone: described('T'), input: described('I') },
    required: ['input', 'tone'],
  },
});
const after = (first: string, ...edits: string[]) => edits.reduce(withTemplate, sketchOf(saved(first)));

it.each([
  ['a paste', ['a {{tone}} b {{input}}', 'a {{style}} b {{input}}'], 'style:T input:I'],
  ['two at once', ['a {{tone}} b {{input}}', 'a {{x}} b {{y}}'], 'x:T y:I'],
  [
    'a name that passes another',
    ['a {{tone}} {{input}}', 'a {{input}} {{input}}', 'a {{input2}} {{input}}'],
    'input2:T input:I',
  ],
  [
    'two uses in turn',
    ['{{tone}} a {{tone}} b {{input}}', '{{x}} a {{tone}} b {{input}}', '{{x}} a {{x}} b {{input}}'],
    'x:T input:I',
  ],
  ['a cut and a paste', ['a {{tone}} b {{input}}', 'b {{input}}', 'b {{input}} c {{tone}}'], 'tone:T input:I'],
  [
    'a removal, and a new one elsewhere',
    ['a {{tone}} b {{input}}', 'a b {{input}}', 'a b {{input}} a {{x}}'],
    'input:I x:',
  ],
])('follows the placeholders through %s', (_what, [first, ...edits], expected) => {
  const parameters = parametersOf(draftOf(after(first, ...edits)));
  expect(parameters.map(({ name, description }) => `${name}:${description}`).join(' ')).toBe(expected);
});

it('gives the text to the same parameter under its new name', () => {
  expect(textParameterOf(draftOf(after('{{tone}} b {{input}}', '{{tone}} b {{text}}')))).toBe('text');
});

it('is unchanged once a rename is taken back', () => {
  const template = 'a {{tone}} b {{input}}';
  expect(changedFields(saved(template), draftOf(after(template, 'a {{x}} b {{input}}', template)))).toEqual([]);
});

it('keeps a dropped parameter as an optional one, if asked to', () => {
  const { inputSchema } = draftOf(withKeptParameter(after('{{tone}} {{input}}', '{{input}}'), 'tone'));
  expect(inputSchema).toEqual({ ...saved('').inputSchema, required: ['input'] });
});

it('finds the numbers that parsing would round', () => {
  const texts = ['1.50', '-0.0', '6.02e23', '1000', '"12345678901234567891"', '[9007199254740993]', '1e999'];
  expect(texts.map(roundedNumberIn).filter(Boolean)).toEqual(['9007199254740993', '1e999']);
});
