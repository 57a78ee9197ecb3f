import { expect, test } from 'vitest';
import { decodeText } from './decode-text.js';

const text = 'Città 😀\n';
const nul = (line: number) => ({ line, cause: expect.stringContaining('NUL') });
const invalid = (line: number) => ({ line, cause: expect.stringContaining('invalid byte') });

test.each([
  ['UTF-8', Buffer.from(text), text],
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${text}`), text],
  ['UTF-8 that holds the replacement character', Buffer.from('a\uFFFD'), 'a\uFFFD'],
  ['CRLF and CR', Buffer.from('a\r\nb\rc'), 'a\nb\nc'],
  ['UTF-16, little-endian', Buffer.from(`\uFEFF${text}`, 'utf16le'), text],
  ['UTF-16, big-endian', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(), text],
  ['nothing', Buffer.alloc(0), ''],
  ['UTF-16 without a mark', Buffer.from('hi', 'utf16le'), nul(1)],
  ['UTF-16 that is cut short', Buffer.from('\uFEFFhi', 'utf16le').subarray(0, 5), invalid(1)],
  ['UTF-32', Buffer.from('fffe000068000000', 'hex'), nul(1)],
  ['Latin-1', Buffer.from('one\r\ntwo\r\ncittà', 'latin1'), invalid(3)],
])('%s', (_, bytes, expected) => {
  expect(decodeText(bytes)).toEqual(expected);
});
