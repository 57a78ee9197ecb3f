import { isExactNumber } from './decimal.js';
import { flawOf, type JsonType, typeOf } from './json.js';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

function readJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return undefined;
  }
  for (const [token] of text.matchAll(STRING_OR_NUMBER)) {
    if (!token.startsWith('"') && !isExactNumber(token)) return undefined;
  }
  return flawOf(value) === undefined ? value : undefined;
}

function readValue(text: string): unknown {
  if (/^\s*[[{]/.test(text)) return readJson(text);
  if (/^(true|false|null)$/i.test(text)) return JSON.parse(text.toLowerCase());
  return isExactNumber(text) ? Number(text) : undefined;
}

/** The value of one of these types that a text spells exactly, or undefined. */
export function readText(text: string, types: readonly JsonType[]): unknown {
  const value = readValue(text);
  if (value !== undefined && types.includes(typeOf(value))) return value;
  // Broken JSON is a mistake to report, and no list of words.
  const isWords = types.includes('array') && /^\s*[^\s[{]/.test(text);
  return isWords ? text.split(',').map((item) => item.trim()) : undefined;
}
