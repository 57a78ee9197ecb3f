import { mkdirSync, mkdtempSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadSkills } from './load.js';

function folderOf(files) {
  const root = mkdtempSync(join(tmpdir(), 'skillog-test-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

test("a project's prompts are found once each, and nothing else is", () => {
  const wanted = [
    '.claude/commands/docs/a.md',
    '.claude/commands/skill.md',
    '.claude/skills/b/SKILL.md',
    '.gemini/commands/git/c.toml',
    '.github/prompts/d.prompt.md',
    'e/SKILL.md',
    'e/f/skill.md',
    'g.MD',
    'skills/.curated/h/SKILL.md',
  ];
  const others = [
    'README.md',
    'CHANGELOG.md',
    'docs/x.md',
    'e/references/x.md',
    'node_modules/x.md',
    '.git/x.md',
    '.github/x.md',
    '.claude/agents/x.md',
    '.codex/skills/.system/x/SKILL.md',
    'package.json',
    'x.png',
  ];
  const root = folderOf({
    ...Object.fromEntries([...wanted, ...others].map((path) => [path, 'prompt = "Text"'])),
    'Cargo.toml': '[package]',
  });
  symlinkSync(root, join(root, 'a-loop'));
  symlinkSync('self', join(root, 'self'));
  const loaded = loadSkills([root, join(root, 'g.MD')]);
  expect(loaded.map(({ parsed }) => parsed.slug)).toEqual(['a', 'skill', 'b', 'git-c', 'd', 'e', 'f', 'g', 'h']);
  expect(loaded[5].parsed.versions[0].content.files).toMatchObject([
    { path: 'f/skill.md' },
    { path: 'references/x.md' },
  ]);
});

test('what cannot be read is named, with the cause', () => {
  const root = folderOf({ 'huge.md': '', 'latin.md': Buffer.from('café', 'latin1'), 'notes.txt': 'Text' });
  truncateSync(join(root, 'huge.md'), 17 * 2 ** 20);
  symlinkSync('gone', join(root, 'link.md'));
  const messages = loadSkills([root, join(root, 'notes.txt')]).map(({ parsed }) => parsed.faults[0].message);
  expect(messages).toEqual(
    ['16 MiB', 'UTF-8', 'no such file', '--format'].map((cause) => expect.stringContaining(cause)),
  );
});

const VALID = '---\nname: a\ndescription: D\n---\nText';

test.each([
  ['SKILL.md', `\uFEFF${VALID.replaceAll('\n', '\r\n')}`, undefined],
  ['Skill.MD', 'Text', 'named Skill.MD'],
  ['SKILL.md', Buffer.from(`\uFEFF${VALID}`, 'utf16le'), 'UTF-16'],
  ['SKILL.md', 'Text', 'does not start with front matter'],
  ['SKILL.md', VALID.replace('D', 'Fix: a bug'), 'not valid YAML'],
  ['SKILL.md', VALID.replace('D', '[D]'), 'no text under `description`'],
])('a %s is kept as it is, with one warning if agents may skip it, case %#', (name, bytes, cause) => {
  const [{ parsed }] = loadSkills([folderOf({ [`a/${name}`]: bytes })]);
  expect(parsed.versions[0].content.original).toMatchObject({ path: name });
  expect(parsed.warnings).toEqual(cause ? [{ code: 'agents_may_skip', message: expect.stringContaining(cause) }] : []);
});
