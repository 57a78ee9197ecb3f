import { isList, isObject } from '../json.js';
import { LISTED, NAMED, reachable, type Schema, SINGLE, subschemasOf } from '../schema.js';
import { choicesByType, isUnion } from './schema-writer.js';

// These lists hold what each provider documents for strict mode. Any other keyword turns it off.

const SHARED = ['type', 'enum', 'const', 'required', 'properties', 'additionalProperties', 'items', 'anyOf', 'ref'];
const FOR_TEXT = ['pattern', 'format'];
const BOUNDS = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf', 'minLength', 'maxLength'];
const ANTHROPIC_KEYWORDS = new Set([...SHARED, ...FOR_TEXT, 'allOf', 'minItems']);
const OPENAI_KEYWORDS = new Set([...SHARED, ...FOR_TEXT, ...BOUNDS, 'minItems', 'maxItems']);
const TOP_KEYWORDS = new Set(['type', 'properties', 'required', 'additionalProperties']);

const OPENAI_FORMATS = ['date-time', 'time', 'date', 'duration', 'email', 'hostname', 'ipv4', 'ipv6', 'uuid'];
const ANTHROPIC_FORMATS = [...OPENAI_FORMATS, 'uri'];

const OPENAI_MAX_NESTING = 10;
const OPENAI_MAX_CHOICES = 1000;
const OPENAI_LONG_ENUM = { choices: 250, maxCharacters: 15_000 };

/** Anthropic's strict mode is not used with `\b`, `\p`, named groups or counts of 3 digits. */
const INTRICATE_PATTERN = /\\[bBpP]|\(\?[^:]|\{\d*,?\d{3}/;

const keywordsOf = (schema: Schema): string[] => [
  ...Object.keys(schema.assertions),
  ...[...SINGLE, ...LISTED, ...NAMED, 'ref' as const].filter((keyword) => schema[keyword]),
];

const hasType = ({ assertions }: Schema, name: 'object' | 'array') => [assertions.type].flat().includes(name);

/** The subschemas that describe a value: all but the `false` that closes an object. */
const partsOf = (schema: Schema) => subschemasOf(schema).filter((part) => part !== schema.additionalProperties);

function keepsSharedRules(schema: Schema, keywords: Set<string>, formats: string[]): boolean {
  const used = keywordsOf(schema);
  if (!used.every((keyword) => keywords.has(keyword))) return false;
  if (schema.ref ?? schema.anyOf ?? schema.allOf) return used.length === 1;
  const { format, enum: choices = [], const: only, required = [] } = schema.assertions;
  return (
    (format === undefined || formats.includes(format)) &&
    ![...choices, only].some((value) => isObject(value) || isList(value)) &&
    required.every((name) => schema.properties?.has(name)) &&
    (!hasType(schema, 'array') || schema.items !== undefined) &&
    (schema.additionalProperties ? schema.additionalProperties.literal === false : !hasType(schema, 'object'))
  );
}

/** A tool's schema always gets `type: "object"` at the top, so it is checked in that form. */
const asWritten = (root: Schema): Schema => ({ ...root, assertions: { ...root.assertions, type: 'object' } });

const isPlainObject = (root: Schema) => keywordsOf(root).every((keyword) => TOP_KEYWORDS.has(keyword));

const isTyped = (schema: Schema) => Boolean(schema.assertions.type ?? schema.ref ?? schema.anyOf ?? schema.allOf);

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

/** Measures a schema from its leaves up. A subschema that contains itself counts as `again`. */
function measure(root: Schema, again: number, combine: (schema: Schema, parts: number[]) => number): number {
  const known = new Map<Schema, number>();
  const visit = (schema: Schema): number => {
    const earlier = known.get(schema);
    if (earlier !== undefined) return earlier;
    known.set(schema, again);
    const result = combine(schema, partsOf(schema).map(visit));
    known.set(schema, result);
    return result;
  };
  return visit(root);
}

export function isStrictForOpenAi(root: Schema): boolean {
  const schemas = reachable(asWritten(root), partsOf);
  const fits = (schema: Schema) => {
    const { required = [], enum: choices = [] } = schema.assertions;
    return (
      isTyped(schema) &&
      keepsSharedRules(schema, OPENAI_KEYWORDS, OPENAI_FORMATS) &&
      new Set(required).size === (schema.properties?.size ?? 0) &&
      (choices.length <= OPENAI_LONG_ENUM.choices || choices.join('').length <= OPENAI_LONG_ENUM.maxCharacters)
    );
  };
  const nestingOf = (schema: Schema, parts: number[]) =>
    Math.max(0, ...parts) + Number(Boolean(schema.properties ?? schema.items));
  return (
    isPlainObject(root) &&
    schemas.every(fits) &&
    sum(schemas.map(({ assertions }) => assertions.enum?.length ?? 0)) <= OPENAI_MAX_CHOICES &&
    measure(root, 0, nestingOf) <= OPENAI_MAX_NESTING
  );
}

/** How much of Anthropic's limits for one request a strict tool uses. */
export interface StrictCost {
  tools: number;
  optional: number;
  unions: number;
}

export const ANTHROPIC_REQUEST_LIMITS: StrictCost = { tools: 20, optional: 24, unions: 16 };

/** Undefined if strict mode cannot take the schema. `defaulted` parameters count as optional. */
export function strictCostForAnthropic(root: Schema, defaulted: number): StrictCost | undefined {
  const fits = (schema: Schema) => {
    const { minItems = 0, pattern = '' } = schema.assertions;
    const choices = choicesByType(schema);
    return (
      (choices ? choices.size > 0 : isTyped(schema)) &&
      keepsSharedRules(schema, ANTHROPIC_KEYWORDS, ANTHROPIC_FORMATS) &&
      Number(minItems) <= 1 &&
      !INTRICATE_PATTERN.test(pattern) &&
      (schema.allOf?.length ?? 1) === 1 &&
      !schema.allOf?.[0]?.ref
    );
  };
  if (!isPlainObject(root) || !reachable(asWritten(root), partsOf).every(fits)) return undefined;
  const count = (own: (schema: Schema) => number) => measure(root, Infinity, (each, parts) => own(each) + sum(parts));
  const optional = count(({ properties, assertions }) => (properties?.size ?? 0) - new Set(assertions.required).size);
  if (optional === Infinity) return undefined;
  const unions = count((schema) => Number(isUnion(schema)));
  return { tools: 1, optional: optional + defaulted, unions };
}
