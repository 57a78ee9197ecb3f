import { expect, test } from 'vitest';
import { describe, newCapabilities } from './review.js';

function shownFor(files: Record<string, string | Buffer>): string[] {
  const given = Object.entries(files).map(([path, content]) => {
    const bytes = Buffer.from(content);
    return { path, bytes, size: bytes.length, sha256: '', executable: false };
  });
  return describe(newCapabilities(given, [])).map((line) => line.trim().replace(/ +/g, ' '));
}

const GRANT = ['tools allowed-tools: "Bash"'];

test.each<[string, string | Buffer, string[]]>([
  ['prose about hooks', '---\nname: a\ndescription: "tools: none"\n---\nhooks: are `fun!` and `safe`', []],
  ['a restriction', '---\ndisallowed-tools: Bash\n---\n', []],
  ['a BOM and CRLF', '\ufeff---\r\nallowed-tools: Bash\r\n---\r\n', GRANT],
  ['UTF-16', Buffer.from('\ufeff---\nallowed-tools: Bash\n---\n', 'utf16le'), GRANT],
  ['Latin-1', Buffer.from('---\nallowed-tools: Bash\n---\né', 'latin1'), GRANT],
  ['a comment before it', '\n# Licence\n---\nallowed-tools: Bash\n---\n', GRANT],
  ['an escaped key in a flow mapping', '---\n{ "allowed-t\\x6fols": Bash }\n---\n', GRANT],
  ['a merge key', '---\nx: &x { allowed-tools: Bash }\n<<: *x\n---\n', GRANT],
  ['capitals', '---\nHooks:\n  Stop: [ls]\n---\n', ['hooks Hooks: {"Stop":["ls"]}']],
  ['invalid YAML', '---\nname: a: b\nhooks: x\n---\n', ['hooks name: a: b', '| hooks: x']],
  ['a comment after the fence', '---\nallowed-tools: Bash\n--- # end\nText', GRANT],
  ['an inline command', '- Diff: !`git diff`\n!`ls`', ['command git diff', 'command ls']],
  ['a command in brackets', 'Branch (!`git branch`)', ['command git branch']],
  ['a command that starts where another ends', '(!`a !`ls`', ['command a !', 'command ls']],
  ['a block of commands', '```!\nls\npwd\n```', ['command ls', '| pwd']],
])('SKILL.md with %s', (_, content, expected) => {
  expect(shownFor({ 'SKILL.md': content })).toEqual(expected);
});

test('a file is shown for its name, its first bytes, or because a command names it', () => {
  const scripts = { 'a.PY': '', Makefile: '', 'scripts/go': '', tool: '\ufeff#!/bin/sh', 'x/notes.txt': '' };
  const others = { '.mcp.json': '', 'sub/SKILL.md': '!`sh notes.txt`', 'guide.md': '!`ls`', 'logo.png': '' };
  expect(shownFor({ ...scripts, ...others })).toEqual([
    'command sub/SKILL.md: sh notes.txt',
    ...Object.keys(scripts).map((path) => `script ${path}`),
    'settings .mcp.json',
    'skill sub/SKILL.md',
  ]);
});

test('a SKILL.md below the top is shown, even if it is plain text', () => {
  const files = { 'SKILL.md': '', 'a/b/SKILL.md': '', 'c/skill.md': '', 'commands/skill.md': '', 'MY-SKILL.md': '' };
  expect(shownFor(files)).toEqual(['skill a/b/SKILL.md', 'skill c/skill.md']);
});
