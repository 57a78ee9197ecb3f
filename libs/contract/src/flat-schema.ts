import type { JsonObject } from '#api';
import type { Contract } from './contract.js';
import { isList, isObject, typeOf } from './json.js';

const ANNOTATIONS = new Set(['$schema', 'title', 'description', 'examples', 'default']);
const FLAT_ROOT_KEYWORDS = new Set([...ANNOTATIONS, 'type', 'properties', 'required', 'additionalProperties']);
const FLAT_PROPERTY_KEYWORDS = new Set([
  ...ANNOTATIONS,
  'type',
  'enum',
  'minLength',
  'maxLength',
  'minimum',
  'maximum',
]);

const usesOnly = (schema: unknown, keywords: ReadonlySet<string>): schema is JsonObject =>
  isObject(schema) && Object.keys(schema).every((keyword) => keywords.has(keyword));

const ownOf = (object: JsonObject, name: string) => (Object.hasOwn(object, name) ? object[name] : undefined);

/** Returns true only if the value surely fits. False leaves the answer to the validator. */
function fits(property: JsonObject, value: unknown): boolean {
  const { type, enum: choices, minLength = 0, maxLength = Infinity } = property;
  const { minimum = -Infinity, maximum = Infinity } = property;
  if (type !== undefined && type !== typeOf(value) && type !== typeof value) return false;
  if (isList(choices) && !choices.includes(value)) return false;
  // JSON Schema counts code points, and each takes one or two UTF-16 units.
  if (typeof value === 'string')
    return Math.ceil(value.length / 2) >= Number(minLength) && value.length <= Number(maxLength);
  if (typeof value === 'number') return Number.isFinite(value) && value >= Number(minimum) && value <= Number(maximum);
  return typeof value === 'boolean';
}

/**
 * The fast path of `resolveParams`: it checks a valid call of a flat schema without compiling a
 * validator, so its cost does not grow with the number of schemas. Undefined for any other call.
 */
export function flatValuesOf({ inputSchema, defaultParams }: Contract, params: JsonObject) {
  const { properties = {}, required = [] } = inputSchema;
  if (!usesOnly(inputSchema, FLAT_ROOT_KEYWORDS) || !isObject(properties) || !isList(required)) return undefined;
  const isDeclared = (name: string) => Object.hasOwn(properties, name);
  if (!Object.keys(params).every(isDeclared) || !Object.keys(defaultParams).every(isDeclared)) return undefined;

  const values = new Map<string, unknown>();
  for (const name of Object.keys(properties)) {
    const property = properties[name];
    if (!usesOnly(property, FLAT_PROPERTY_KEYWORDS)) return undefined;
    let value = ownOf(params, name);
    if (value === undefined) value = Object.hasOwn(defaultParams, name) ? defaultParams[name] : property.default;
    if (value === undefined) continue;
    if (!fits(property, value)) return undefined;
    values.set(name, value);
  }
  return required.every((name) => values.has(String(name))) ? values : undefined;
}
