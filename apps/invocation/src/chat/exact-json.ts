import { randomUUID } from 'node:crypto';
import type { JsonObject } from '#api';
import { jsonTokensOf } from './json-tokens.js';

/** Never leaves the process, so no input can hold it. */
const TAG = randomUUID();
const TAGGED = new RegExp(`"${TAG}([^"]+)"`, 'g');

/**
 * Like `JSON.parse`, but a number that would not be written back the same, such as a 64-bit seed, is kept as a tagged
 * string for `stringifyExactly`. Undefined if the text is not JSON.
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
  // Quotes can make a text legal that was not, such as one with the number 01.
  if (copied > 0 && parseOrUndefined(text) === undefined) return undefined;
  return parseOrUndefined(tagged + text.slice(copied));
}

export const stringifyExactly = (value: unknown): string => JSON.stringify(value).replace(TAGGED, '$1');

export const isText = (value: unknown): value is string => typeof value === 'string' && !value.startsWith(TAG);

/** The digits of a number as they were written, or undefined for any other value. */
export function digitsOf(value: unknown): string | undefined {
  if (typeof value === 'number') return String(value);
  return typeof value === 'string' && value.startsWith(TAG) ? value.slice(TAG.length) : undefined;
}

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const isList = (value: unknown): value is unknown[] => Array.isArray(value);

/** `fromEntries` defines own properties, so `__proto__` is a key like any other. */
export const mapFields = (object: JsonObject, map: (value: unknown, key: string) => unknown): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));

/** The parser's own error would quote the text. */
function parseOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
