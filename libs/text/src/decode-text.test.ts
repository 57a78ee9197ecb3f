import { expect, test } from 'vitest';
import { decodeText } from './decode-text.js';

const text = 'Città 😀\n';
const nul = { cause: expect.stringContaining('NUL') };
const invalid = { cause: expect.stringContaining('invalid byte') };

test.each([
  ['UTF-8', Buffer.from(text), text],
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${text}`), text],
  ['UTF-8 that holds the replacement character', Buffer.from('a\uFFFD'), 'a\uFFFD'],
  ['CRLF and CR', Buffer.from('a\r\nb\rc'), 'a\nb\nc'],
  ['UTF-16, little-endian', Buffer.from(`\uFEFF${text}`, 'utf16le'), text],
  ['UTF-16, big-endian', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(), text],
  ['UTF-16 that holds the replacement character', Buffer.from('\uFEFFa\uFFFD', 'utf16le'), 'a\uFFFD'],
  ['nothing', Buffer.alloc(0), ''],
  ['UTF-16 without a mark', Buffer.from('hi', 'utf16le'), nul],
  ['UTF-16 that is cut short', Buffer.from('\uFEFFhi', 'utf16le').subarray(0, 5), invalid],
  ['UTF-32', Buffer.from('fffe000068000000', 'hex'), nul],
  ['Latin-1', Buffer.from('one\r\ntwo\r\ncittà', 'latin1'), invalid],
])('%s', (_, bytes, expected) => {
  expect(decodeText(bytes)).toEqual(expected);
});
