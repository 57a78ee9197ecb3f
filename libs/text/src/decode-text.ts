import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';

/**
 * Decodes UTF-8, or UTF-16 if there is a byte-order mark, which is dropped. Every line ends in LF.
 * For any other encoding it returns what gave it away, because a guess could change a prompt.
 */
export function decodeText(bytes: Uint8Array): string | { cause: string } {
  try {
    const text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
    if (text.includes('\0')) return { cause: 'a NUL, as in a binary file or in UTF-16 with no byte-order mark' };
    return text.replace(/\r\n?/g, '\n');
  } catch {
    return { cause: 'an invalid byte, as in a file saved as Latin-1 or Windows-1252' };
  }
}
