import { type Refusal, refusalOf } from '#api';
import { type JsonType, typeOf, TYPES } from './json.js';

/** The keywords that hold one subschema, a list of them, and one for each name. */
export const SINGLE = [
  'additionalProperties',
  'unevaluatedProperties',
  'propertyNames',
  'items',
  'unevaluatedItems',
  'contains',
  'not',
  'if',
  'then',
  'else',
] as const;
export const LISTED = ['allOf', 'anyOf', 'oneOf', 'prefixItems'] as const;
export const NAMED = ['properties', 'patternProperties', 'dependentSchemas'] as const;

/** The keywords that hold no subschema. Only those that this library reads itself are spelled out. */
export interface Assertions {
  [keyword: string]: unknown;
  type?: JsonType | JsonType[];
  enum?: unknown[];
  required?: string[];
  dependentRequired?: Record<string, string[]>;
  minContains?: number;
  maxContains?: number;
  pattern?: string;
  format?: string;
}

/** A subschema in 2020-12 terms, with nothing but known keywords and with its `$ref` followed. */
export interface Schema
  extends
    Partial<Record<(typeof SINGLE)[number], Schema>>,
    Partial<Record<(typeof LISTED)[number], Schema[]>>,
    Partial<Record<(typeof NAMED)[number], Map<string, Schema>>> {
  /** Unique within one `inputSchema`. */
  id: number;
  path: string;
  assertions: Assertions;
  /** Set for the schemas `true` and `false`. */
  verdict?: boolean;
  ref?: Schema;
  default?: unknown;
  title?: string;
  description?: string;
}

export const invalidSchema = (path: string, message: string): Refusal =>
  refusalOf('invalid_schema', [{ path, message }]);

const present = (schemas: (Schema | undefined)[]) => schemas.filter((schema) => schema !== undefined);

/** The subschemas that a value must also satisfy, whatever it is. */
export const conjunctsOf = (schema: Schema): Schema[] => present([schema.ref, ...(schema.allOf ?? [])]);

/** The lists of subschemas of which a value must satisfy one. */
export const unionsOf = (schema: Schema): Schema[][] => [schema.anyOf, schema.oneOf].filter((list) => list != null);

/** The subschemas that may be applied to the very value that `schema` is applied to. */
export const inPlaceOf = (schema: Schema): Schema[] => [
  ...conjunctsOf(schema),
  ...unionsOf(schema).flat(),
  ...present([schema.not, schema.if, schema.then, schema.else]),
  ...(schema.dependentSchemas?.values() ?? []),
];

export const subschemasOf = (schema: Schema): Schema[] =>
  present([
    schema.ref,
    ...SINGLE.map((keyword) => schema[keyword]),
    ...LISTED.flatMap((keyword) => schema[keyword] ?? []),
    ...NAMED.flatMap((keyword) => [...(schema[keyword]?.values() ?? [])]),
  ]);

/** `schema` and all that `next` leads to from it, nearest first. */
export function reachable(schema: Schema, next: (schema: Schema) => Schema[]): Schema[] {
  const found = new Set([schema]);
  for (const member of found) for (const other of next(member)) found.add(other);
  return [...found];
}

const knownTypes = new WeakMap<Schema, readonly JsonType[]>();

/** The types that a valid value may have. */
export function typesOf(schema: Schema): readonly JsonType[] {
  const known = knownTypes.get(schema);
  if (known) return known;
  const { type = TYPES, enum: choices, const: only } = schema.assertions;
  const limits = [
    [type].flat().flatMap((name) => (name === 'number' ? [name, 'integer'] : name)),
    choices?.map(typeOf) ?? TYPES,
    only === undefined ? TYPES : [typeOf(only)],
    ...conjunctsOf(schema).map(typesOf),
    ...unionsOf(schema).map((branches) => branches.flatMap(typesOf)),
  ];
  const types = schema.verdict === false ? [] : TYPES.filter((name) => limits.every((limit) => limit.includes(name)));
  knownTypes.set(schema, types);
  return types;
}

/** The one branch of a union that a value of this type can be meant for, if there is just one. */
export function soleBranchFor(value: unknown, branches: Schema[]): Schema | undefined {
  const fitting = branches.filter((branch) => typesOf(branch).includes(typeOf(value)));
  return fitting.length === 1 ? fitting[0] : undefined;
}
