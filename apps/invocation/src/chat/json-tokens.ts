import { Refusal } from '#api';

/** The outline of tool arguments is three times as deep as they are, and must stay within what a masker takes. */
const MAX_JSON_DEPTH = 80;
const MAX_JSON_TOKENS = 2_000_000;

export interface JsonToken {
  kind: 'string' | 'number' | '{' | '}' | '[' | ']';
  start: number;
  end: number;
}

/**
 * Where the strings, numbers and brackets of a JSON text are. It does not check the grammar, but refuses a text that
 * would exhaust the stack or the memory once parsed.
 */
export function* jsonTokensOf(text: string): Generator<JsonToken> {
  const next = /["{}[\]]|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/g;
  let depth = 0;
  for (let count = 1, match = next.exec(text); match; count++, match = next.exec(text)) {
    const { 0: found, index: start } = match;
    if (found === '"') next.lastIndex = endOfString(text, start);
    if (found === '{' || found === '[') depth++;
    if (found === '}' || found === ']') depth--;
    if (depth > MAX_JSON_DEPTH) {
      throw new Refusal('invalid_request', `JSON may be nested at most ${MAX_JSON_DEPTH} levels deep.`);
    }
    if (count > MAX_JSON_TOKENS) {
      throw new Refusal('too_large', `JSON may hold at most ${MAX_JSON_TOKENS} strings, numbers and brackets.`);
    }
    yield { kind: kindOf(found), start, end: next.lastIndex };
  }
}

function kindOf(found: string): JsonToken['kind'] {
  if (found === '{' || found === '}' || found === '[' || found === ']') return found;
  return found === '"' ? 'string' : 'number';
}

/** A regular expression would overflow its stack on a string with millions of escapes. */
function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}
