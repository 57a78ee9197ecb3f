import { expect, test } from 'vitest';
import { decodeText } from './decode-text.js';

const text = 'Città 😀\r\n';

test.each([
  ['UTF-8', Buffer.from(text), text],
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${text}`), text],
  ['UTF-16, little-endian', Buffer.from(`\uFEFF${text}`, 'utf16le'), text],
  ['UTF-16, big-endian', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(), text],
  ['nothing', Buffer.alloc(0), ''],
  ['UTF-16 without a mark', Buffer.from('hi', 'utf16le'), undefined],
  ['UTF-16 that is cut short', Buffer.from('\uFEFFhi', 'utf16le').subarray(0, 5), undefined],
  ['UTF-32', Buffer.from('fffe000068000000', 'hex'), undefined],
  ['Latin-1', Buffer.from('città', 'latin1'), undefined],
])('%s', (_, bytes, expected) => {
  expect(decodeText(bytes)).toBe(expected);
});
