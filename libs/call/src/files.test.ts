import { expect, it } from 'vitest';
import { fileFaults } from './files.js';
import { frontMatterFaults, isForPeopleOnly } from './front-matter.js';

const faultsOf = (...paths: string[]) =>
  fileFaults({ files: paths.map((path) => ({ path, size: 1, sha256: '', executable: false })) });

it.each([
  [['a/b.txt', 'a/c.txt', '.gitignore', '.github/x', 'a b', '说明.md', 'sub/SKILL.md', 'console.js', '..a', '❤️.md']],
  [['a'.repeat(255), 'notes.md~', 'changelog~1.md']],
])('takes %j', (paths) => expect(faultsOf(...paths)).toEqual([]));

it.each([
  ...['', '/a', 'a/', 'a//b', './a', '../a', 'a/../../b', '.\u200c./a'].map((path) => [[path], /inside the folder/]),
  ...['C:a', 'a\\b', 'a\nb', 'a\0', 'a?', '\ud800', 'a\u202egpj.sh'].map((path) => [[path], /control character/]),
  ...['.git/config', 'a/.GIT', '.g\u200cit/x'].map((path) => [[path], /\.git/]),
  ...['GIT~1/x', 'git~2', 'a/LONGFI~1.TXT'].map((path) => [[path], /short form/]),
  ...['a.', 'a /b'].map((path) => [[path], /dot or a space/]),
  ...['nul', 'a/CON.txt', 'com1/x', 'aux .c'].map((path) => [[path], /device/]),
  ...['SKILL.md', 'skill.md', 'SKILL.md/x', 'ſKILL.md'].map((path) => [[path], /change the template/]),
  [['a'.repeat(256)], /255 characters/],
  [['说'.repeat(86)], /255 bytes/],
  [['a', 'A'], /same as a/],
  [['Docs/a', 'docs/b'], /same as Docs/],
  [['\u00e9', 'e\u0301'], /same as/],
  [['ẞ', 'ss'], /same as/],
  [['\u1fb4', 'α\u0345\u0301'], /same as/],
  [['a', 'a'], /clashes/],
  [['a', 'a/b'], /clashes/],
  [['a/b', 'a'], /clashes/],
])('refuses %j', (paths, message) => {
  expect(faultsOf(...paths)).toMatchObject([{ message: expect.stringMatching(message) }]);
});

it.each([
  ...[true, 'true', 'Yes', 1, 'true # why'].map((value) => [value, true]),
  ...[false, 'false', 'No', null, '', 0].map((value) => [value, false]),
])('reads disable-model-invocation: %j as %j', (value, expected) => {
  expect(isForPeopleOnly({ frontMatter: { 'Disable-Model-Invocation': value } })).toBe(expected);
});

it('withholds a skill if any spelling of the key says so', () => {
  const frontMatter = { 'Disable-Model-Invocation': false, 'disable-model-invocation': true };
  expect(isForPeopleOnly({ frontMatter })).toBe(true);
});

it.each([
  [{ Description: 'Other' }, /field of the skill/],
  [{ a: 'x'.repeat(70_000) }, /65536/],
  [JSON.parse(`${'{"a":'.repeat(40)}1${'}'.repeat(40)}`), /nested/],
])('refuses bad front matter, case %#', (frontMatter, message) => {
  expect(frontMatterFaults(frontMatter)).toMatchObject([{ message: expect.stringMatching(message) }]);
});
