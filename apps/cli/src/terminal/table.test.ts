import { expect, test } from 'vitest';
import { table } from './table.js';

test('columns line up whatever the script', () => {
  expect(
    table([
      ['城市', 'a'],
      ['e\u0301', 'b'],
      ['🙂', 'c'],
    ]),
  ).toBe('城市  a\ne\u0301     b\n🙂    c');
});

test('a cell can neither start a row nor drive the terminal', () => {
  expect(table([['a\r\nb', '\u001b[2J\u202e']])).toBe('a b  \\u001b[2J\\u202e');
});

test('only the last column is cut, and never within a character', () => {
  expect(table([['slug', '城'.repeat(40)]], 30)).toBe(`slug  ${'城'.repeat(11)}…`);
});
