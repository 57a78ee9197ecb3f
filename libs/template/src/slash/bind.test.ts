import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bindSlashText } from './bind.js';

const parameters = (declared, required = [], defaults = []) => ({
  declared,
  required,
  hasDefault: (name) => defaults.includes(name),
});
const translate = parameters(['lang', 'input'], ['input', 'lang'], ['lang']);
const bind = (text) => bindSlashText(text, translate);

test.each([
  ['', {}],
  ['""', { input: '' }],
  ['lang= hi', { lang: '', input: 'hi' }],
  ['input=y=2x', { input: 'y=2x' }],
  ['input="say \\"hi\\"\n" lang=“Old "Norse"”', { input: 'say "hi"\n', lang: 'Old "Norse"' }],
  ['input=D:\\new\\', { input: 'D:\\new\\' }],
  ['input="open', { input: '"open' }],
  ['one  two\n lang=it\n\nthree', { input: 'one  two three', lang: 'it' }],
  ['lang="Swiss German", please', { lang: 'Swiss German', input: ', please' }],
  ['" a lang=it \\"b\\" " lang=fr', { input: ' a lang=it "b" ', lang: 'fr' }],
  ['“a lang=it”', { input: 'a lang=it' }],
  ['a 5" nail lang=it and a 6" screw', { input: 'a 5" nail and a 6" screw', lang: 'it' }],
  ['the end." lang=it 𝟓" \\" and "', { input: 'the end." 𝟓" \\" and "', lang: 'it' }],
  ['"open lang=it', { input: '"open', lang: 'it' }],
])('binds %j', (text, params) => {
  expect(bind(text)).toEqual({ params });
});

test.each([
  "l'acqua  è\n\tfredda",
  '2+2=4 x=5 Lang=it slang=it x=lang=it',
  'https://example.com/?lang=it&input=x',
  '"one" and "two"',
  'he said "use lang=it \\" here" twice',
  'f("a lang=it") x="b lang=it" 他说“用 lang=it”',
  '"a"lang=it',
  'he wrote *"use lang=it here"* twice',
  'she said—"use lang=it here"',
  'run `"a lang=it"`;"b lang=it" ¿"c lang=it"?',
])('keeps %j exactly', (input) => {
  expect(bind(input)).toEqual({ params: { input } });
});

describe('positional text', () => {
  test.each([
    ['the first required parameter, default or not', 'x', parameters(['a', 'b'], ['b', 'a'], ['b']), 'b'],
    ['the next without value or default', 'x a=1 c=1', parameters([...'abcd'], [...'abcd'], ['b']), 'd'],
    ['the first declared when none is required', 'x b=1', parameters(['a', 'b']), 'a'],
    ['no required name that is not a parameter', 'x', parameters(['a', 'b'], ['typo', 'b']), 'b'],
    ['a parameter named like a prototype', 'x', parameters(['__proto__']), '__proto__'],
  ])('fills %s', (_, text, parameters, name) => {
    expect(Object.entries(bindSlashText(text, parameters).params)).toContainEqual([name, 'x']);
  });

  test.each([
    ['there is no parameter', parameters([])],
    ['the first declared one is named', parameters(['a', 'b'])],
    ['only optional ones are left', parameters(['a', 'b'], ['a'])],
    ['only ones with a default are left', parameters(['a', 'b'], ['a', 'b'], ['b'])],
  ])('is refused, and not repeated, when %s', (_, parameters) => {
    expect(bindSlashText('a=1 hunter2', parameters)).toEqual({
      faults: [{ path: '', message: expect.not.stringContaining('hunter2') }],
    });
  });
});

test('every key that is given twice is a fault', () => {
  const { faults } = bind('lang=a lang=a lang=b input=1 input=2');
  expect(faults.map(({ path }) => path)).toEqual(['lang', 'input']);
});

test.each(['“', ' "\\', '=', 'x=', ' ', 'x'])('reads half a million of %j', (unit) => {
  const input = `a${unit.repeat(500_000)}=`;
  expect(bind(input).params.input?.length).toBe(input.length);
});

describe('properties', () => {
  const units = ['"', '“', '”', '\\', '=', ' ', '\n', "'", 'x', '😀'];
  const textOf = (...more) => fc.string({ unit: fc.constantFrom(...units, ...more) });

  test('any value can be quoted, unless it ends in a backslash', () => {
    const value = textOf(' lang=', ' input=').filter((text) => !text.endsWith('\\'));
    const quote = (text) => `"${text.replaceAll('"', '\\"')}"`;
    fc.assert(
      fc.property(value, value, (input, lang) => {
        expect(bind(`${quote(input)} lang=${quote(lang)}`)).toEqual({ params: { input, lang } });
        expect(bind(`lang=${quote(lang)}\ninput=${quote(input)}`)).toEqual({ params: { input, lang } });
      }),
      { numRuns: 1000 },
    );
  });

  test('text without a declared key is kept exactly', () => {
    fc.assert(
      fc.property(textOf(), (text) => {
        expect(bind(` x${text} `)).toEqual({ params: { input: `x${text}`.trim() } });
      }),
    );
  });

  test('no text is dropped', () => {
    const count = (text) => text.split('x').length;
    fc.assert(
      fc.property(textOf(' lang=', ' input='), (text) => {
        const binding = bind(text);
        fc.pre('params' in binding);
        expect(count(Object.values(binding.params).join())).toBe(count(text));
      }),
      { numRuns: 1000 },
    );
  });
});
