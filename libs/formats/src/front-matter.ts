import { isDeepStrictEqual } from 'node:util';
import { CST, isMap, isScalar, Lexer, type ParsedNode, parseDocument, visit, type YAMLMap } from 'yaml';
import type { JsonObject } from '#api';
import { isForPeopleOnly } from '#call';
import { isObject } from '#contract';

const KEY = /^["']?([\p{L}\w][^\s:"']*)["']?[ \t]*:(?=\s|$|["'[])/u;
const NESTED_PAIR = /^(\s+[^\s#-][^:]*: )(.+)$/;
const MAX_ALIASES = 100;
const REMARK_TOKENS = new Set<CST.TokenType | null>(['comment', 'anchor', 'tag', 'directive-line']);
/** Every value must survive as JSON. `!!set` and `!!omap`, which `%YAML 1.1` also enables, would become `{}`. */
const ONLY_JSON_TYPES = { schema: 'core', resolveKnownTags: false };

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

/** Lines that are a valid YAML mapping. */
interface Yaml extends Omit<Head, 'fields'> {
  mapping: JsonObject;
  /** Each key's value as it was typed, on one line. */
  typed: Map<string, string>;
}

/** Of two values for a key the later one counts, unless the earlier one keeps the skill from LLMs. */
const outranksLater = (key: string, value: unknown) => isForPeopleOnly({ frontMatter: { [key]: value } });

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

  function add(field: Field) {
    const name = field.key.trim().toLowerCase();
    const earlier = fields.get(name);
    isAmbiguous ||= earlier !== undefined && !isDeepStrictEqual(earlier.value, field.value);
    if (!earlier || !outranksLater(name, earlier.value)) fields.set(name, field);
  }

  // A chunk that is YAML may hold more keys than the one that `KEY` found, such as `$schema`.
  function addAll({ mapping, typed }: Yaml, found: typeof chunks, fallbackIndex: number) {
    const byKey = new Map(found.map((chunk) => [chunk.key, chunk]));
    for (const [key, value] of Object.entries(mapping)) {
      const { source = [], index = fallbackIndex } = byKey.get(key) ?? {};
      const text = typeof value === 'string' ? value : value === null ? '' : (typed.get(key) ?? JSON.stringify(value));
      add({ key, value, text, line: firstLine + index, source, isYaml: true });
    }
  }

  if (whole) addAll(whole, chunks, 0);
  for (const chunk of whole ? [] : chunks) {
    const { key, source, index } = chunk;
    const yaml = yamlOf(source) ?? yamlOf(source.map(quoteIfInvalid));
    if (yaml && Object.hasOwn(yaml.mapping, key)) {
      addAll(yaml, [chunk], index);
      remarks = remarks.concat(yaml.remarks);
      isAmbiguous ||= yaml.isAmbiguous;
    } else {
      const text = plainText(source);
      add({ key, value: text, text, line: firstLine + index, source, isYaml: false });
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

function yamlOf(lines: string[]): Yaml | undefined {
  const text = lines.join('\n');
  try {
    const options = { uniqueKeys: false, merge: true, prettyErrors: false, logLevel: 'error' } as const;
    const document = parseDocument(text, { ...options, ...ONLY_JSON_TYPES });
    if (document.errors.length > 0 || !isMap(document.contents)) return undefined;
    let isAmbiguous = false;
    visit(document, {
      Map(_, { items }) {
        const values = new Map<string, unknown>();
        for (const pair of items) {
          const name = isScalar(pair.key) ? String(pair.key.source) : undefined;
          if (name === undefined || name === '<<') isAmbiguous = true;
          else {
            const earlier = values.get(name);
            isAmbiguous ||= values.has(name) && !areTypedAlike(earlier, pair.value);
            if (isScalar(earlier) && outranksLater(name, earlier.value)) pair.value = earlier;
            values.set(name, pair.value);
          }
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
    if (!isObject(mapping)) return undefined;
    return { mapping, typed: typedValuesOf(document.contents, text), remarks: remarksIn(text), isAmbiguous };
  } catch {
    // `yaml` throws on too many aliases, on circular or unknown ones, and on very deep nesting.
    return undefined;
  }
}

const areTypedAlike = (a: unknown, b: unknown) => isScalar(a) && isScalar(b) && a.source === b.source;

function typedValuesOf({ items }: YAMLMap<ParsedNode, ParsedNode | null>, yaml: string): Map<string, string> {
  const typed = new Map<string, string>();
  for (const { key, value } of items) {
    if (!isScalar(key) || value === null) continue;
    typed.set(key.source, yaml.slice(value.range[0], value.range[1]).trim().replace(/\s+/g, ' '));
  }
  return typed;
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
