import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Compiler, MAX_PROMPT_BYTES } from './compiler.js';
import { weightOf } from './envelope.js';

const compile = (template, values, whitelist = ['a', 'b']) =>
  new Compiler(template, new Set(whitelist)).compile(new Map(Object.entries(values)));

test.each([
  ['$& <b> \\n', '$& <b> \\n'],
  ['', ''],
  [0, '0'],
  [false, 'false'],
  [null, ''],
  [undefined, ''],
  [['x', 1, null], '["x",1,null]'],
  [{ k: { l: 'é' } }, '{"k":{"l":"é"}}'],
])('renders %j', (a, text) => {
  expect(compile('({{a}})', { a }).prompt).toBe(`(${text})`);
});

test('substitutes only the whitelist, and nothing from a prototype', () => {
  expect(compile('{{a}} {{ c }} \\{{a}}', { a: 1, c: 2 }).prompt).toBe('1 {{ c }} {{a}}');
  expect(compile('[{{constructor}}{{__proto__}}]', {}, ['constructor', '__proto__']).prompt).toBe('[]');
});

test('values are never expanded', () => {
  const value = fc.string({ unit: fc.constantFrom('{{a}}', '{{b}}', '{{', '}}', 'b', '\\', '$&', '$1', '😀') });
  const prose = fc.string({ unit: fc.constantFrom('word ', '😀', '城', '\u200b', '\n'), maxLength: 200, size: 'max' });
  fc.assert(
    fc.property(value, value, prose, (a, b, text) => {
      const { prompt, weight } = compile(`${text}{{a}}{{b}}${text}{{a}}${text}`, { a, b });
      expect(prompt).toBe(text + a + b + text + a + text);
      expect(weight).toBe(weightOf(prompt));
    }),
  );
});

describe('the size limit', () => {
  const tooLarge = expect.objectContaining({ code: 'too_large' });

  test('is exact, in bytes', () => {
    const a = 'é'.repeat(MAX_PROMPT_BYTES / 4 - 1);
    expect(Buffer.byteLength(compile('城{{a}}x{{a}}', { a }).prompt)).toBe(MAX_PROMPT_BYTES);
    expect(() => compile('城{{a}}xx{{a}}', { a })).toThrow(tooLarge);
  });

  test('refuses a prompt that no string could hold', () => {
    expect(() => compile('{{a}}'.repeat(10_000), { a: 'x'.repeat(1_000_000) })).toThrow(tooLarge);
  });

  test('counts what defusing adds', () => {
    expect(() => compile('{{a}}', { a: '[INST]'.padEnd(MAX_PROMPT_BYTES, 'x') })).toThrow(tooLarge);
  });
});
