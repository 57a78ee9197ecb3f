import type { Warning } from '#api';

/** A proxy such as nginx fails a response whose headers pass 4 KiB in all. */
const MAX_ENCODED_LENGTH = 2000;

/**
 * The value of `Skillog-Warning`, as in `deprecated;message=%"Use /r%c3%a9sum%c3%a9"`. The message is a display string
 * of RFC 9651: UTF-8, with all percent-encoded but printable ASCII. One that is too long is cut between characters.
 */
export function warningHeaderOf({ code, message }: Warning): string {
  let encoded = '';
  for (const character of message) {
    const isPlain = /[ -~]/.test(character) && !'"%'.includes(character);
    encoded += isPlain ? character : Buffer.from(character).toString('hex').replaceAll(/../g, '%$&');
    if (encoded.length > MAX_ENCODED_LENGTH) return `${code};message=%"${encoded}..."`;
  }
  return `${code};message=%"${encoded}"`;
}
