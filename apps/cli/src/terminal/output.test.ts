import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { coloured, inertLine, inertText, shellWord } from './output.js';

test('text keeps its lines, tabs and scripts, and loses its power', () => {
  expect(inertText('שלום\t👩‍💻\r\nb\rc\u009b\u2066\u007f')).toBe('שלום\t👩‍💻\nb\\u000dc\\u009b\\u2066\\u007f');
  expect(inertLine('a\nb')).toBe('a\\u000ab');
});

test('escaped JSON has the same value', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom('\\', '"', '\r', '\n', '\u0085', '\u202e', 'u') }), (text) => {
      expect(JSON.parse(inertText(JSON.stringify({ text }, null, 2)))).toEqual({ text });
    }),
  );
});

test.each(['plain', "it's", '$HOME `x` "y" *', ''])('a shell reads %j back as one word', (text) => {
  expect(execFileSync('sh', ['-c', `printf '[%s]' ${shellWord(text)}`], { encoding: 'utf8' })).toBe(`[${text}]`);
});

test('colours each kind of line, and lets no escape of the text through', () => {
  expect(coloured('--- a\n+++ b\n@@ -1,2 +1,2 @@\n same\n--- old\n+\u001b[2Jnew\n').split('\n')).toEqual([
    '\u001b[1m--- a\u001b[22m',
    '\u001b[1m+++ b\u001b[22m',
    '\u001b[36m@@ -1,2 +1,2 @@\u001b[39m',
    ' same',
    '\u001b[31m--- old\u001b[39m',
    '\u001b[32m+\\u001b[2Jnew\u001b[39m',
    '',
  ]);
});
