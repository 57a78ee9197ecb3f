import { randomUUID } from 'node:crypto';
import { type JsonObject, Refusal } from '#api';

/** Marks a string as a preserved number. It is random and never sent, so no input contains it. */
const TAG = randomUUID();
const TAGGED = new RegExp(`"${TAG}([^"]+)"`, 'g');

/**
 * Like `JSON.parse`, but returns undefined for invalid JSON. A number that would not be written
 * back the same, such as a 64-bit seed or `1.0`, becomes a tagged string, which `stringifyExactly`
 * writes as the original digits. A parser in JavaScript is far slower on a large inline file.
 */
export function parseExactly(text: string): unknown {
  let tagged = '';
  let copied = 0;
  for (const { kind, start, end } of jsonTokensOf(text)) {
    if (kind !== 'number') continue;
    const digits = text.slice(start, end);
    if (String(Number(digits)) === digits) continue;
    tagged += `${text.slice(copied, start)}"${TAG}${digits}"`;
    copied = end;
  }
  // Quoting a number can make invalid JSON valid, as with `01`, so the original is checked too.
  if (copied > 0 && parseOrUndefined(text) === undefined) return undefined;
  return parseOrUndefined(tagged + text.slice(copied));
}

export const stringifyExactly = (value: unknown): string => JSON.stringify(value).replace(TAGGED, '$1');

/** Whether a parsed value is a real string, and not a tagged number. */
export const isText = (value: unknown): value is string => typeof value === 'string' && !value.startsWith(TAG);

/** The digits of a number as they were written, or undefined for any other value. */
export function digitsOf(value: unknown): string | undefined {
  if (typeof value === 'number') return String(value);
  return typeof value === 'string' && value.startsWith(TAG) ? value.slice(TAG.length) : undefined;
}

/** Maps an object's values. `fromEntries` makes `__proto__` an own key like any other. */
export const mapFields = (object: JsonObject, map: (value: unknown, key: string) => unknown): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));

/** Drops the parser's error, because its message quotes the text, which may be sensitive. */
function parseOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `maskJson` makes a value three times as deep, which must stay within the masker's own limit. */
const MAX_JSON_DEPTH = 80;
const MAX_JSON_TOKENS = 2_000_000;

export interface JsonToken {
  kind: 'string' | 'number' | '{' | '}' | '[' | ']';
  start: number;
  end: number;
}

/**
 * Yields the position of each string, number and bracket in a JSON text. It does not check the
 * grammar, but refuses a text that would exhaust the stack or the memory once parsed.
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

/** Uses `indexOf`, since a regular expression overflows the stack on millions of escapes. */
function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}
