import type { JsonObject } from '#api';
import type { Contract } from './contract.js';
import { isList, isObject, typeOf } from './json.js';

const ANNOTATIONS = new Set(['$schema', 'title', 'description', 'examples', 'default']);
const PLAIN_OF_OBJECT = new Set([...ANNOTATIONS, 'type', 'properties', 'required', 'additionalProperties']);
const PLAIN_OF_PROPERTY = new Set([...ANNOTATIONS, 'type', 'enum', 'minLength', 'maxLength', 'minimum', 'maximum']);

const isPlain = (schema: unknown, keywords: ReadonlySet<string>): schema is JsonObject =>
  isObject(schema) && Object.keys(schema).every((keyword) => keywords.has(keyword));

const ownOf = (object: JsonObject, name: string) => (Object.hasOwn(object, name) ? object[name] : undefined);

/** True only where that is certain. */
function fits(property: JsonObject, value: unknown): boolean {
  const {
    type,
    enum: choices,
    minLength = 0,
    maxLength = Infinity,
    minimum = -Infinity,
    maximum = Infinity,
  } = property;
  if (type !== undefined && type !== typeOf(value) && type !== typeof value) return false;
  if (isList(choices) && !choices.includes(value)) return false;
  // A character is one unit or two.
  if (typeof value === 'string')
    return Math.ceil(value.length / 2) >= Number(minLength) && value.length <= Number(maxLength);
  if (typeof value === 'number') return Number.isFinite(value) && value >= Number(minimum) && value <= Number(maximum);
  return typeof value === 'boolean';
}

/**
 * What `resolveParams` gives for a valid call of a flat schema, read straight from the schema; undefined for any other
 * call. Most calls are such, and need no compiled validator, so their cost does not grow with the number of schemas.
 */
export function plainValuesOf({ inputSchema, defaultParams }: Contract, params: JsonObject) {
  const { properties = {}, required = [] } = inputSchema;
  if (!isPlain(inputSchema, PLAIN_OF_OBJECT) || !isObject(properties) || !isList(required)) return undefined;
  const isDeclared = (name: string) => Object.hasOwn(properties, name);
  if (!Object.keys(params).every(isDeclared) || !Object.keys(defaultParams).every(isDeclared)) return undefined;

  const values = new Map<string, unknown>();
  for (const name of Object.keys(properties)) {
    const property = properties[name];
    if (!isPlain(property, PLAIN_OF_PROPERTY)) return undefined;
    let value = ownOf(params, name);
    if (value === undefined) value = Object.hasOwn(defaultParams, name) ? defaultParams[name] : property.default;
    if (value === undefined) continue;
    if (!fits(property, value)) return undefined;
    values.set(name, value);
  }
  return required.every((name) => values.has(String(name))) ? values : undefined;
}
