import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Where bytes stop being text, and the likely reason. */
export interface NotText {
  line: number;
  cause: string;
}

/**
 * Decodes as browsers do: UTF-8, or UTF-16 if there is a byte-order mark, which is dropped. Every
 * line ends in LF. Any other encoding is reported, because a guess could silently change a prompt.
 */
export function decodeText(bytes: Buffer): string | NotText {
  const text = legacyHookDecode(bytes).replace(/\r\n?/g, '\n');
  // The decoder writes U+FFFD for invalid bytes, but valid UTF-8 may hold that character too.
  const offset = text.search(isUtf8(bytes) ? /\0/ : /[\0\uFFFD]/);
  if (offset === -1) return text;
  const cause =
    text[offset] === '\0'
      ? 'a NUL, as in a binary file or in UTF-16 with no byte-order mark'
      : 'an invalid byte, as in a file saved as Latin-1 or Windows-1252';
  return { line: text.slice(0, offset).split('\n').length, cause };
}
