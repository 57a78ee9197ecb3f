import type { JsonObject } from '#api';
import { LISTED, NAMED, type Schema, SINGLE, subschemasOf } from './schema.js';

export type AjvForm = JsonObject | boolean;

export const addressOf = (schema: Schema): string => `subschema-${schema.id}`;

/** What the `origin` keyword holds. Ajv searches unknown objects for `$id`s, and cannot see private fields. */
export class Origin {
  readonly #schema: Schema;

  constructor(schema: Schema) {
    this.#schema = schema;
  }

  get schema(): Schema {
    return this.#schema;
  }
}

/** Under `if`, Ajv stops at the first fault and reports none: a branch that loses leaves no errors to pile up. */
const quietly = (schema: Schema) => ({ if: ajvFormOf(schema), else: false });

/** The steps that applying a schema takes, apart from those that depend on the value. */
export function weightOf(schema: Schema): number {
  const { required = [], dependentRequired = {} } = schema.assertions;
  return 1 + subschemasOf(schema).length + required.length + Object.entries(dependentRequired).flat(2).length;
}

export function ajvFormOf(schema: Schema): AjvForm {
  if (schema.verdict !== undefined) return schema.verdict;
  const form: JsonObject = { ...schema.assertions, origin: new Origin(schema) };
  if (schema.ref) form.$ref = addressOf(schema.ref);
  for (const keyword of SINGLE) {
    const subschema = schema[keyword];
    if (subschema) form[keyword] = keyword === 'contains' ? quietly(subschema) : ajvFormOf(subschema);
  }
  for (const keyword of LISTED) {
    const list = schema[keyword];
    if (list) form[keyword] = list.map(keyword === 'anyOf' || keyword === 'oneOf' ? quietly : ajvFormOf);
  }
  // Ajv skips a `__proto__` key in these keywords, so a pattern that means the same stands in for it.
  const named = { ...schema, patternProperties: new Map(schema.patternProperties) };
  const [property, pattern] = [schema.properties?.get('__proto__'), schema.patternProperties?.get('__proto__')];
  if (property) named.patternProperties.set('^(?:__proto__)$', property);
  if (pattern) named.patternProperties.set('(?:__proto__)', pattern);
  for (const keyword of NAMED) {
    const entries = [...(named[keyword] ?? [])];
    if (entries.length > 0) form[keyword] = Object.fromEntries(entries.map(([key, one]) => [key, ajvFormOf(one)]));
  }
  return form;
}
