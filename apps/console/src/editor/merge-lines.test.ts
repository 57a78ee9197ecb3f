import { expect, it } from 'vitest';
import { mergeLines } from './merge-lines.js';

/** Each character stands for a line. */
const lines = (letters: string) => letters.split('').join('\n');

it.each([
  ['neighbouring lines', 'Xbcde', 'aYcde', 'XYcde', false],
  ['an insertion before a changed line', 'aXcde', 'aYbcde', 'aYXcde', false],
  ['an insertion after a changed line', 'aXcde', 'abYcde', 'aXYcde', false],
  ['a deletion and an ending', 'acde', 'abcdeY', 'acdeY', false],
  ['the same change twice', 'aXcde', 'aXcdY', 'aXcdY', false],
  ['no change', 'abcde', 'abcde', 'abcde', false],
  ['a clash, and a change of theirs elsewhere', 'Xbcde', 'YbcdZ', 'XbcdZ', true],
  ['two insertions at one place', 'abXcde', 'abYcde', 'abXcde', true],
  ['an insertion inside a deleted passage', 'ae', 'abYcde', 'ae', true],
  ['a deletion of a changed line', 'abXde', 'abde', 'abXde', true],
  ['a rewrite too long to compare', 'X'.repeat(1001), 'abYde', 'X'.repeat(1001), true],
])('merges %s', (_what, mine, theirs, merged, hasConflict) => {
  expect(mergeLines(lines('abcde'), lines(mine), lines(theirs))).toEqual({ text: lines(merged), hasConflict });
});
