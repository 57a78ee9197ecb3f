import { expect, it } from 'vitest';
import { Merge } from '../merge/merge.js';
import { joinPath, mergeFiles, withMoved } from './file-list.js';

/** A file at one path, written as its hash with a star if it is executable. An empty text is no file. */
const file = (text: string) =>
  text === '' ? [] : [{ path: 'a', size: 1, sha256: text.replace('*', ''), executable: text.endsWith('*') }];

it.each([
  ['they add it', '', '', '1', '1', false],
  ['they remove it', '1', '1', '', '', false],
  ['I remove it', '1', '', '1', '', false],
  ['both add the same', '', '1', '1', '1', false],
  ['both replace it with the same', '1', '2', '2', '2', false],
  ['I set the bit and they replace it', '1', '1*', '2', '2*', false],
  ['I replace it and they clear the bit', '1*', '2*', '1', '2', false],
  ['both add another', '', '1', '2', '1', true],
  ['both replace it', '1', '2', '3', '2', true],
  ['I remove what they replace', '1', '', '2', '', true],
  ['they remove what I change', '1', '1*', '', '1*', true],
])('merges a file when %s', (_, base, mine, theirs, merged, isConflict) => {
  const merge = new Merge();
  expect(mergeFiles(merge, { base: file(base), mine: file(mine), theirs: file(theirs) })).toEqual(file(merged));
  expect(merge.clashes.map(({ title }) => title)).toEqual(isConflict ? ['a'] : []);
});

it('moves a folder, and nothing that only starts with its name', () => {
  const files = ['doc/a', 'docs'].map((path) => ({ path, size: 0, sha256: '', executable: false }));
  expect(withMoved(files, 'doc', 'z/y').map(({ path }) => path)).toEqual(['docs', 'z/y/a']);
});

it('takes a folder as people type it', () => {
  expect([' ./docs\\api/ ', '/', ''].map((typed) => joinPath(typed, 'a.md'))).toEqual([
    'docs/api/a.md',
    'a.md',
    'a.md',
  ]);
});
