import { parseDocument } from 'yaml';
import type { JsonObject } from '#api';
import { isObject } from '#contract';

const KEY = /^["']?([\p{L}\w][^\s:"']*)["']?[ \t]*:(?=\s|$|["'[])/u;
const NESTED_PAIR = /^(\s+[^\s#-][^:]*: )(.+)$/;
const MAX_ALIASES = 100;

export interface Field {
  value: unknown;
  /** The value if it is a string, or else as it was typed: `[file]` and `1.10` are not a list and a number here. */
  text: string;
  line: number;
  /** The lines of the key and its value. */
  source: string[];
  isYaml: boolean;
}

export type FrontMatter = ReadonlyMap<string, Field>;

export const startsField = (line: string): boolean => KEY.test(line);

/** Reads YAML, and a key that YAML refuses as plain text. Keys are given in lower case. */
export function readFrontMatter(lines: string[], firstLine: number): FrontMatter {
  const whole = mappingOf(lines);
  const fields = new Map<string, Field>();
  for (const { key, source, index } of splitAtKeys(lines, whole)) {
    const mapping = whole ?? mappingOf(source) ?? mappingOf(source.map(quotedIfRefused));
    const typed = plainText(source);
    const isYaml = mapping !== undefined && Object.hasOwn(mapping, key);
    const value = isYaml ? mapping[key] : typed;
    const text = typeof value === 'string' ? value : value === null ? '' : typed;
    fields.set(key.toLowerCase(), { value, text, line: firstLine + index, source, isYaml });
  }
  return fields;
}

function splitAtKeys(lines: string[], whole: JsonObject | undefined) {
  const indent = lines.find((line) => /^\s*[^\s#]/.test(line))?.search(/\S/) ?? 0;
  const chunks: { key: string; source: string[]; index: number }[] = [];
  for (const [index, indented] of lines.entries()) {
    const line = indented.slice(Math.min(indent, Math.max(0, indented.search(/\S/))));
    const key = KEY.exec(line)?.[1];
    if (key !== undefined && (!whole || Object.hasOwn(whole, key))) chunks.push({ key, source: [line], index });
    else chunks.at(-1)?.source.push(line);
  }
  return chunks;
}

function mappingOf(lines: string[]): JsonObject | undefined {
  try {
    const document = parseDocument(lines.join('\n'), { uniqueKeys: false, prettyErrors: false, logLevel: 'error' });
    if (document.errors.length > 0) return undefined;
    const value: unknown = JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: MAX_ALIASES })));
    return isObject(value) ? value : undefined;
  } catch {
    // Aliases that multiply, hold themselves or lead nowhere, or nesting without end.
    return undefined;
  }
}

function quotedIfRefused(line: string): string {
  const [, key, value] = NESTED_PAIR.exec(line) ?? [];
  return key === undefined || mappingOf([line]) ? line : key + JSON.stringify(value?.trim());
}

function plainText([first = '', ...rest]: string[]): string {
  const lines = [first.replace(KEY, ''), ...rest.filter((line) => !line.startsWith('#'))].map((line) => line.trim());
  const text = lines.filter((line, index) => line !== '' && !(index === 0 && /^[|>][+-]?$/.test(line))).join(' ');
  return /^(["']).*\1$/.test(text) ? text.slice(1, -1) : text;
}
