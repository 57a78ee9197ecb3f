import { expect, test } from 'vitest';
import { coloured } from './patch.js';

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
