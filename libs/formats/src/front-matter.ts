import { isDeepStrictEqual } from 'node:util';
import { CST, isScalar, Lexer, parseDocument, visit } from 'yaml';
import type { JsonObject } from '#api';
import { isObject } from '#contract';

const KEY = /^["']?([\p{L}\w][^\s:"']*)["']?[ \t]*:(?=\s|$|["'[])/u;
const NESTED_PAIR = /^(\s+[^\s#-][^:]*: )(.+)$/;
const MAX_ALIASES = 100;
const REMARK_TOKENS = new Set<CST.TokenType | null>(['comment', 'anchor', 'tag', 'directive-line']);

export interface Field {
  /** The key in its own spelling. */
  key: string;
  value: unknown;
  /** The value as text. For `[file]` or `1.10` it is what was typed, not a list or a number. */
  text: string;
  line: number;
  /** The lines of the key and its value. */
  source: string[];
  /** False if the field is not valid YAML, and `value` is only its text. */
  isYaml: boolean;
}

/** The fields by their keys in lower case. */
export type FrontMatter = ReadonlyMap<string, Field>;

/** All that a file says before its body. */
export interface Head {
  fields: FrontMatter;
  /** The text that is in no field's value, which is mostly comments. */
  remarks: string[];
  /** Whether parsers may disagree on the fields, as when a key has two different values. */
  isAmbiguous: boolean;
}

export const startsField = (line: string): boolean => KEY.test(line);

export const isMapping = (lines: string[]): boolean => Object.keys(yamlOf(lines)?.mapping ?? {}).length > 0;

/**
 * Reads front matter as YAML. Hand-written front matter is often invalid, as in `description: Fix:
 * a bug`, so a field that does not parse is read as plain text.
 */
export function readFrontMatter(lines: string[], firstLine: number): Head {
  const whole = yamlOf(lines);
  const { chunks, before } = splitAtKeys(lines, whole?.mapping);
  const fields = new Map<string, Field>();
  let remarks = whole?.remarks ?? before.filter((line) => line.trim() !== '');
  let isAmbiguous = whole?.isAmbiguous ?? false;

  function add(key: string, value: unknown, source: string[], index: number, isYaml = true) {
    const text = typeof value === 'string' ? value : value === null ? '' : plainText(source) || JSON.stringify(value);
    const earlier = fields.get(key.trim().toLowerCase());
    isAmbiguous ||= earlier !== undefined && !isDeepStrictEqual(earlier.value, value);
    fields.set(key.trim().toLowerCase(), { key, value, text, line: firstLine + index, source, isYaml });
  }

  // A chunk that is YAML may hold more keys than the one that `KEY` found, such as `$schema`.
  function addAll(mapping: JsonObject, found: typeof chunks, fallbackIndex: number) {
    const byKey = new Map(found.map((chunk) => [chunk.key, chunk]));
    for (const [key, value] of Object.entries(mapping)) {
      const { source = [], index = fallbackIndex } = byKey.get(key) ?? {};
      add(key, value, source, index);
    }
  }

  if (whole) addAll(whole.mapping, chunks, 0);
  for (const chunk of whole ? [] : chunks) {
    const { key, source, index } = chunk;
    const yaml = yamlOf(source) ?? yamlOf(source.map(quoteIfInvalid));
    if (yaml && Object.hasOwn(yaml.mapping, key)) {
      addAll(yaml.mapping, [chunk], index);
      remarks = remarks.concat(yaml.remarks);
      isAmbiguous ||= yaml.isAmbiguous;
    } else {
      add(key, plainText(source), source, index, false);
      remarks = remarks.concat(source.filter((line) => line.startsWith('#')));
    }
  }
  return { fields, remarks, isAmbiguous };
}

function splitAtKeys(lines: string[], whole: JsonObject | undefined) {
  const indent = lines.find((line) => /^\s*[^\s#]/.test(line))?.search(/\S/) ?? 0;
  const chunks: { key: string; source: string[]; index: number }[] = [];
  const before: string[] = [];
  for (const [index, indented] of lines.entries()) {
    const line = indented.slice(Math.min(indent, Math.max(0, indented.search(/\S/))));
    const key = KEY.exec(line)?.[1];
    if (key !== undefined && (!whole || Object.hasOwn(whole, key))) chunks.push({ key, source: [line], index });
    else (chunks.at(-1)?.source ?? before).push(line);
  }
  return { chunks, before };
}

function yamlOf(lines: string[]): (Omit<Head, 'fields'> & { mapping: JsonObject }) | undefined {
  const text = lines.join('\n');
  try {
    const document = parseDocument(text, { uniqueKeys: false, merge: true, prettyErrors: false, logLevel: 'error' });
    if (document.errors.length > 0) return undefined;
    let isAmbiguous = false;
    visit(document, {
      Map(_, { items }) {
        const values = new Map<string, unknown>();
        for (const { key, value } of items) {
          const name = isScalar(key) ? String(key.source) : undefined;
          if (name === undefined || name === '<<') isAmbiguous = true;
          else if (!values.has(name)) values.set(name, value);
          else
            isAmbiguous ||=
              !isScalar(value) || !isScalar(values.get(name)) || String(values.get(name)) !== String(value);
        }
      },
      Scalar(place, node) {
        // As a number, `version: 1.10` would turn into 1.1. A key such as `0x1` could hide the key `1`.
        const isNumber = typeof node.value === 'number';
        const isKept = isNumber && Number.isFinite(node.value) && String(node.value) === node.source;
        if (place === 'key' ? typeof node.value !== 'symbol' : isNumber && !isKept) node.value = node.source;
      },
    });
    const mapping: unknown = JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: MAX_ALIASES })));
    return isObject(mapping) ? { mapping, remarks: remarksIn(text), isAmbiguous } : undefined;
  } catch {
    // `yaml` throws on too many aliases, on circular or unknown ones, and on very deep nesting.
    return undefined;
  }
}

function remarksIn(yaml: string): string[] {
  const tokens = [...new Lexer().lex(yaml)];
  return tokens.filter((token, at) => tokens[at - 1] !== CST.SCALAR && REMARK_TOKENS.has(CST.tokenType(token)));
}

function quoteIfInvalid(line: string): string {
  const [, key, value] = NESTED_PAIR.exec(line) ?? [];
  return key === undefined || yamlOf([line]) ? line : key + JSON.stringify(value?.trim());
}

function plainText([first = '', ...rest]: string[]): string {
  const lines = [first.replace(KEY, ''), ...rest.filter((line) => !line.startsWith('#'))].map((line) => line.trim());
  const text = lines.filter((line, index) => line !== '' && !(index === 0 && /^[|>][+-]?$/.test(line))).join(' ');
  return /^(["']).*\1$/.test(text) ? text.slice(1, -1) : text;
}
