import type { JsonObject } from '#api';
import { isList, isObject } from '#contract';
import { lineCounter } from '#template';
import { fileFault } from '../file-skill.js';

/** One item of an exported list. */
export interface Entry {
  fields: JsonObject;
  /** The line of one of the item's keys, or of the item itself if it lacks that key. */
  lineOf: (key: string) => number;
}

/** Reads an export, which is a list, a wrapped list such as `{data: [...]}`, or a single item. */
export function entriesOf(text: string): Entry[] {
  const value = parsed(text);
  const wrapped = isObject(value) ? [value.data, value.prompts, value.items].find(isList) : undefined;
  const items = isList(value) ? value : (wrapped ?? [value]);
  const located = linesAtDepth(text, isList(value) ? 2 : wrapped ? 3 : 1);
  let objects = 0;
  return items.map((item) => {
    const lines = typeof item === 'object' && item !== null ? located[objects++] : undefined;
    return { fields: isObject(item) ? item : {}, lineOf: (key) => lines?.keys.get(key) ?? lines?.line ?? 1 };
  });
}

/** Those of `keys` whose value is not empty. An export has every key, even when it is unused. */
export const keysInUse = (fields: JsonObject, keys: string[]): string[] =>
  keys.filter((key) => Object.keys(fields[key] ?? {}).length > 0);

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's message may quote the file, and with it a secret.
    const position = Number(/at position (\d+)/.exec(String(error))?.[1] ?? firstStrayOffset(text));
    throw fileFault(
      lineCounter(text)(position),
      'This is not valid JSON. Check its commas and quotes, or export it again',
    );
  }
}

/** Tokenizes JSON. It pairs up quotes, since a pattern for a long string overflows the stack. */
function* tokensOf(text: string): Generator<{ token: string; index: number }> {
  let start: number | undefined;
  for (const { 0: token, index } of text.matchAll(/\\.|["{}[\],:]|[^\s"{}[\],:\\]+/gs)) {
    if (token !== '"') {
      if (start === undefined) yield { token, index };
    } else if (start === undefined) start = index;
    else {
      yield { token: text.slice(start, index + 1), index: start };
      start = undefined;
    }
  }
}

/** Locates a bare word or a trailing comma, for which `JSON.parse` gives no position. */
function firstStrayOffset(text: string): number {
  let previous = '';
  for (const { token, index } of tokensOf(text)) {
    if (!/^(["{}[\],:\d-]|(true|false|null)$)/.test(token) || (/^[,:]$/.test(previous) && /^[\]},]$/.test(token)))
      return index;
    previous = token;
  }
  return text.trimEnd().length;
}

function linesAtDepth(text: string, wanted: number): { line: number; keys: Map<string, number> }[] {
  const lineAt = lineCounter(text);
  const located = [];
  let depth = 0;
  let previous = '';
  for (const { token, index } of tokensOf(text)) {
    if (token === '{' || token === '[') {
      if (++depth === wanted) located.push({ line: lineAt(index), keys: new Map<string, number>() });
    } else if (token === '}' || token === ']') depth--;
    else if (token === ':' && depth === wanted) located.at(-1)?.keys.set(previous.slice(1, -1), lineAt(index));
    previous = token;
  }
  return located;
}
