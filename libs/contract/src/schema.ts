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

/** The keywords that hold no subschema. Only those that this library reads are typed. */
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

/** A parsed subschema in 2020-12 terms, with only known keywords and its `$ref` resolved. */
export interface Schema
  extends
    Partial<Record<(typeof SINGLE)[number], Schema>>,
    Partial<Record<(typeof LISTED)[number], Schema[]>>,
    Partial<Record<(typeof NAMED)[number], Map<string, Schema>>> {
  /** This number is unique within one `inputSchema`. */
  id: number;
  path: string;
  assertions: Assertions;
  /** This is set only for the boolean schemas `true` and `false`. */
  literal?: boolean;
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

/** The subschemas that `$ref`, `allOf`, `anyOf` and `oneOf` combine into this one. */
export const combinedIn = (schema: Schema): Schema[] => [...conjunctsOf(schema), ...unionsOf(schema).flat()];

/** The subschemas that apply to the value itself, not to its properties or items. */
export const inPlaceOf = (schema: Schema): Schema[] => [
  ...combinedIn(schema),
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

/** Lists `schema` and every schema that repeated calls of `next` reach, nearest first. */
export function reachable(schema: Schema, next: (schema: Schema) => Schema[]): Schema[] {
  const found = new Set([schema]);
  for (const member of found) for (const other of next(member)) found.add(other);
  return [...found];
}

/** Caches a function's result for as long as its argument lives. The argument must never change. */
export function memoize<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  return (key) => {
    let result = results.get(key);
    if (result === undefined) results.set(key, (result = compute(key)));
    return result;
  };
}

/** The JSON types that a valid value may have. */
export const typesOf: (schema: Schema) => readonly JsonType[] = memoize((schema: Schema) => {
  const { type = TYPES, enum: choices, const: only } = schema.assertions;
  const limits = [
    [type].flat().flatMap((name) => (name === 'number' ? [name, 'integer'] : name)),
    choices?.map(typeOf) ?? TYPES,
    only === undefined ? TYPES : [typeOf(only)],
    ...conjunctsOf(schema).map(typesOf),
    ...unionsOf(schema).map((branches) => branches.flatMap(typesOf)),
  ];
  return schema.literal === false ? [] : TYPES.filter((name) => limits.every((limit) => limit.includes(name)));
});

/** Returns the only branch of a union that allows the value's type, if there is just one. */
export function soleBranchFor(value: unknown, branches: Schema[]): Schema | undefined {
  const fitting = branches.filter((branch) => typesOf(branch).includes(typeOf(value)));
  return fitting.length === 1 ? fitting[0] : undefined;
}

/** The most faults that one refusal lists, so that its size does not grow with the input's. */
export const MAX_FAULTS = 100;
