import { isExactNumber } from './decimal.js';
import { jsonFaultOf, isList, isObject, type JsonType, MAX_NESTING, typeOf } from './json.js';
import { conjunctsOf, type Schema, soleBranchFor, typesOf, unionsOf } from './schema.js';
import type { Validator } from './validator.js';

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
  return jsonFaultOf(value) === undefined ? value : undefined;
}

function readValue(text: string): unknown {
  if (/^\s*[[{]/.test(text)) return readJson(text);
  if (/^(true|false|null)$/i.test(text)) return JSON.parse(text.toLowerCase());
  return isExactNumber(text) ? Number(text) : undefined;
}

/** Parses a text as one of these types, such as `3` or `a, b`. Undefined if none fits exactly. */
function readText(text: string, types: readonly JsonType[]): unknown {
  const value = readValue(text);
  if (value !== undefined && types.includes(typeOf(value))) return value;
  // A text that starts with `[` or `{` is broken JSON, so it is not split at its commas.
  const isWords = types.includes('array') && /^\s*[^\s[{]/.test(text);
  return isWords ? text.split(',').map((item) => item.trim()) : undefined;
}

const STEPS_PER_VALUE = 4;

/** Converts strings to the types that a schema declares, and leaves the rest to validation. */
export class Converter {
  constructor(private readonly validator: Validator) {}

  /** Never mutates `value`. `depth` stops a recursive list type from wrapping a word for ever. */
  convert(value: unknown, schema: Schema | undefined, depth = 0): unknown {
    if (!schema || depth > MAX_NESTING + 1) return value;
    this.validator.meter.spend(STEPS_PER_VALUE);
    return typeof value === 'string' ? this.fromText(value, schema, depth) : this.inside(value, schema, depth);
  }

  private fromText(text: string, schema: Schema, depth: number): unknown {
    const types = typesOf(schema);
    const mayStay = types.includes('string');
    if (mayStay && (types.length === 1 || this.validator.accepts(schema, text))) return text;
    this.validator.meter.spend(text.length + (/^\s*[[{]/.test(text) ? 200 : 4));
    const read = readText(text, types);
    if (read === undefined) return text;
    const value = this.inside(read, schema, depth);
    return mayStay && !this.validator.accepts(schema, value) ? text : value;
  }

  private inside(value: unknown, schema: Schema, depth: number): unknown {
    if (typeof value !== 'object' || value === null) return value;
    let result = this.members(value, schema, depth + 1);
    for (const conjunct of conjunctsOf(schema)) result = this.convert(result, conjunct, depth);
    for (const branches of unionsOf(schema)) result = this.forUnion(result, branches, depth);
    if (!schema.if) return result;
    const forCondition = this.convert(result, schema.if, depth);
    return this.convert(result, this.validator.accepts(schema.if, forCondition) ? schema.then : schema.else, depth);
  }

  private members(value: unknown, schema: Schema, depth: number): unknown {
    const { prefixItems, items, properties, patternProperties, additionalProperties } = schema;
    if (isList(value) && (prefixItems ?? items)) {
      this.validator.meter.spend(value.length);
      return value.map((item, index) => this.convert(item, prefixItems?.[index] ?? items, depth));
    }
    if (!isObject(value) || !(properties ?? patternProperties ?? additionalProperties)) return value;
    const entries = Object.entries(value);
    this.validator.meter.spend(entries.length * 16);
    const schemaOf = (key: string) =>
      properties?.get(key) ??
      [...(patternProperties ?? [])].find(([source]) => this.validator.patterns.test(source, key))?.[1] ??
      additionalProperties;
    const converted = entries.map(([key, member]) => [key, this.convert(member, schemaOf(key), depth)] as const);
    return converted.every(([key, member]) => member === value[key]) ? value : Object.fromEntries(converted);
  }

  private forUnion(value: unknown, branches: Schema[], depth: number): unknown {
    this.validator.meter.spend(branches.length * STEPS_PER_VALUE);
    const meant = soleBranchFor(value, branches);
    if (meant) return this.convert(value, meant, depth);
    const fitting = branches.filter((branch) => typesOf(branch).includes(typeOf(value)));
    if (fitting.some((branch) => this.validator.accepts(branch, value))) return value;
    for (const branch of fitting) {
      const converted = this.convert(value, branch, depth);
      if (this.validator.accepts(branch, converted)) return converted;
    }
    return value;
  }
}
