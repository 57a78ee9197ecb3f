import { expect, it } from 'vitest';
import { type Kept, Merge, mergeSets } from './merge.js';

/** Each character stands for a line. */
const lines = (letters: string) => letters.split('').join('\n');

/** Merges two edits of `abcde`, and keeps the same side of every clash. */
function merged(mine: string, theirs: string, kept: Kept) {
  const sides = { base: lines('abcde'), mine: lines(mine), theirs: lines(theirs) };
  const first = new Merge();
  first.text('text', sides);
  return new Merge(new Map(first.clashes.map(({ id }) => [id, kept]))).text('text', sides).replaceAll('\n', '');
}

it.each([
  ['neighbouring lines', 'Xbcde', 'aYcde', 'XYcde'],
  ['an insertion before a changed line', 'aXcde', 'aYbcde', 'aYXcde'],
  ['an insertion after a changed line', 'aXcde', 'abYcde', 'aXYcde'],
  ['a deletion and an ending', 'acde', 'abcdeY', 'acdeY'],
  ['the same change twice', 'aXcde', 'aXcdY', 'aXcdY'],
  ['no change', 'abcde', 'abcde', 'abcde'],
])('merges %s without a clash', (_what, mine, theirs, expected) => {
  expect([merged(mine, theirs, 'mine'), merged(mine, theirs, 'theirs')]).toEqual([expected, expected]);
});

const LONG = 'X'.repeat(1001);

it.each([
  ['one line, beside a change of theirs', 'Xbcde', 'YbcdZ', ['XbcdZ', 'YbcdZ', 'YXbcdZ']],
  ['two insertions at one place', 'abXcde', 'abYcde', ['abXcde', 'abYcde', 'abYXcde']],
  ['an insertion inside a deleted passage', 'ae', 'abYcde', ['ae', 'abYcde', 'ae']],
  ['a deletion of a changed line', 'abXde', 'abde', ['abXde', 'abde', 'abXde']],
  ['one change across two', 'aXe', 'aYcZe', ['aXe', 'aYcZe', 'aYcZXe']],
  ['a rewrite too long to compare', LONG, 'abYde', [LONG, 'abYde', `abYde${LONG}`]],
])('keeps mine, theirs or both of a clash over %s', (_what, mine, theirs, expected) => {
  expect((['mine', 'theirs', 'both'] as const).map((kept) => merged(mine, theirs, kept))).toEqual(expected);
});

it('keeps both of two changes to different words of one line, without repeating the line', () => {
  const merge = new Merge();
  merge.text('text', { base: 'Write a reply', mine: 'Write an answer', theirs: 'Draft a reply' });
  expect(merge.clashes).toMatchObject([{ both: 'Draft an answer' }]);
});

it('merges a change of line endings with a change of a line', () => {
  expect(new Merge().text('text', { base: 'a\nb', mine: 'a\nX', theirs: 'a\r\nb' })).toBe('a\r\nX');
});

it('applies the additions and removals of both sides to a set', () => {
  expect(mergeSets({ base: [1, 2, 3], mine: [2, 3, 4], theirs: [1, 3, 5] })).toEqual([3, 5, 4]);
});
