import type { JsonObject } from '#api';
import { NAMED, type Schema, SINGLE } from './schema.js';

export type AjvForm = JsonObject | true;

export const addressOf = (schema: Schema): string => `subschema-${schema.id}`;

/** Each subschema's `origin` keyword leads back here. Ajv searches objects for `$id`s, but does not call functions. */
export type Origin = () => Schema;

/**
 * Under `if`, Ajv stops at the first fault and keeps none, so the branches and items that lose leave no errors to pile
 * up. A failure is one error, marked with the keyword.
 */
const quietly = (test: JsonObject, keyword: string, origin: Origin) => ({
  if: test,
  else: { origin, standsFor: keyword, not: true },
});

/** Ajv skips a `__proto__` key in these two keywords, so a pattern that means the same stands in for it. */
function patternsOf({ properties, patternProperties }: Schema): Map<string, Schema> {
  const patterns = new Map(patternProperties);
  const [property, pattern] = [properties?.get('__proto__'), patterns.get('__proto__')];
  if (property) patterns.set('^(?:__proto__)$', property);
  if (pattern) patterns.set('(?:__proto__)', pattern);
  return patterns;
}

/** The schema as Ajv is given it. */
export function ajvFormOf(schema: Schema): AjvForm {
  const origin: Origin = () => schema;
  if (schema.verdict !== undefined) return schema.verdict || { origin, not: true };
  const { minContains, maxContains, dependentRequired = {}, ...assertions } = schema.assertions;
  const form: JsonObject = { ...assertions, origin };
  if (schema.ref) form.$ref = addressOf(schema.ref);
  if (schema.prefixItems) form.prefixItems = schema.prefixItems.map(ajvFormOf);
  for (const keyword of SINGLE) {
    const subschema = schema[keyword];
    if (subschema && keyword !== 'contains') form[keyword] = ajvFormOf(subschema);
  }
  for (const keyword of NAMED) {
    const entries = [...((keyword === 'patternProperties' ? patternsOf(schema) : schema[keyword]) ?? [])];
    if (entries.length > 0) form[keyword] = Object.fromEntries(entries.map(([key, one]) => [key, ajvFormOf(one)]));
  }
  const allOf = schema.allOf?.map(ajvFormOf) ?? [];
  for (const keyword of ['anyOf', 'oneOf'] as const) {
    const branches = schema[keyword];
    if (branches) allOf.push(quietly({ [keyword]: branches.map(ajvFormOf) }, keyword, origin));
  }
  // Ajv's own code for this keyword is quadratic in the names.
  for (const [given, required] of Object.entries(dependentRequired)) {
    allOf.push({ dependentSchemas: { [given]: { origin, given, required } } });
  }
  if (schema.contains) {
    allOf.push(quietly({ contains: ajvFormOf(schema.contains), minContains, maxContains }, 'contains', origin));
  }
  return allOf.length > 0 ? { ...form, allOf } : form;
}
