import { parseDocument } from 'yaml';
import type { JsonObject } from '#api';
import { isObject } from '#contract';

const KEY = /^["']?([\p{L}\w][^\s:"']*)["']?[ \t]*:(?=\s|$|["'[])/u;
const NESTED_PAIR = /^(\s+[^\s#-][^:]*: )(.+)$/;
const MAX_ALIASES = 100;

export interface Field {
  value: unknown;
  /** The value as text. For `[file]` or `1.10` it is what was typed, not a list or a number. */
  text: string;
  line: number;
  /** The lines of the key and its value. */
  source: string[];
  /** False if the field is not valid YAML, and `value` is only its text. */
  isYaml: boolean;
}

export type FrontMatter = ReadonlyMap<string, Field>;

export const startsField = (line: string): boolean => KEY.test(line);

/**
 * Reads front matter as YAML, with keys in lower case. Hand-written front matter is often invalid,
 * as in `description: Fix: a bug`, so a field that does not parse is read as plain text.
 */
export function readFrontMatter(lines: string[], firstLine: number): FrontMatter {
  const whole = mappingOf(lines);
  const fields = new Map<string, Field>();
  for (const { key, source, index } of splitAtKeys(lines, whole)) {
    const mapping = whole ?? mappingOf(source) ?? mappingOf(source.map(quoteIfInvalid));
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
    // `yaml` throws on too many aliases, on circular or unknown ones, and on very deep nesting.
    return undefined;
  }
}

function quoteIfInvalid(line: string): string {
  const [, key, value] = NESTED_PAIR.exec(line) ?? [];
  return key === undefined || mappingOf([line]) ? line : key + JSON.stringify(value?.trim());
}

function plainText([first = '', ...rest]: string[]): string {
  const lines = [first.replace(KEY, ''), ...rest.filter((line) => !line.startsWith('#'))].map((line) => line.trim());
  const text = lines.filter((line, index) => line !== '' && !(index === 0 && /^[|>][+-]?$/.test(line))).join(' ');
  return /^(["']).*\1$/.test(text) ? text.slice(1, -1) : text;
}
