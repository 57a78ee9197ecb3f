import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { JsonObject } from '#api';
import { Converter } from './convert.js';
import { isList, isObject } from './json.js';
import { readSchema } from './read-schema.js';
import { conjunctsOf, memoize, reachable, type Schema } from './schema.js';
import { Validator } from './validator.js';
import { isOverBudget } from './workload.js';

/** The part of a skill that says which parameters a call needs. It must never be mutated. */
export interface Contract {
  readonly inputSchema: JsonObject;
  readonly defaultParams: JsonObject;
  readonly strict: boolean;
}

export const MAX_CACHED_VALIDATORS = 1000;
/** The cache's size is measured roughly in subschemas. */
const MAX_CACHED_SIZE = 25_000;

const validators = new LRUCache<string, Validator>({ max: MAX_CACHED_VALIDATORS, maxSize: MAX_CACHED_SIZE });
/** The cache is keyed by a hash of the schema, so that a live skill does not pin its validator. */
const hashOf = memoize((inputSchema: JsonObject) => hash('sha256', JSON.stringify(inputSchema), 'base64'));

/** Compiles a validator on first use, and shares it among schemas with the same content. */
export function validatorOf({ inputSchema }: Contract): Validator {
  const key = hashOf(inputSchema);
  const cached = validators.get(key);
  if (cached) return cached;
  // The schema is copied through JSON, so that no object appears at two paths in it.
  const text = JSON.stringify(inputSchema);
  const validator = new Validator(JSON.parse(text) as JsonObject);
  validators.set(key, validator, { size: Math.ceil(validator.size + text.length / 500) });
  return validator;
}

const parse = memoize((inputSchema: JsonObject) => readSchema(JSON.parse(JSON.stringify(inputSchema)) as JsonObject));

/** Parses a schema without compiling it, so that describing a thousand skills is quick. */
export const rootOf = (contract: Contract): Schema => parse(contract.inputSchema);

export interface Parameters {
  /** The schema's properties, then the keys that only `defaultParams` has. */
  declared: string[];
  required: string[];
  hasDefault: (name: string) => boolean;
}

/** Lists the names under `properties`. It is safe on a schema that has not been checked. */
export function declaredProperties({ properties }: JsonObject): string[] {
  return isObject(properties) ? Object.keys(properties) : [];
}

/** Converts a default to its property's type, unless the skill is strict. */
export function convertDefault(
  value: unknown,
  property: Schema | undefined,
  validator: Validator,
  strict: boolean,
): unknown {
  return strict ? value : new Converter(validator).convert(value, property, 1);
}

/** A schema's own `default` is only a hint, so it is ignored if it breaks the schema. */
function ownDefaultOf(property: Schema, validator: Validator, strict: boolean): unknown {
  const hint = reachable(property, conjunctsOf).find((schema) => schema.default !== undefined);
  try {
    const value = hint && convertDefault(hint.default, property, validator, strict);
    return hint && validator.accepts(property, value) ? value : undefined;
  } catch (error) {
    if (isOverBudget(error)) return undefined;
    throw error;
  }
}

export const defaultsOf = memoize((contract: Contract): ReadonlyMap<string, unknown> => {
  const defaults = new Map<string, unknown>();
  // A skill without defaults is not compiled here, which keeps a long list of skills quick.
  const mayHaveOwn = JSON.stringify(contract.inputSchema).includes('"default"');
  if (!mayHaveOwn && Object.keys(contract.defaultParams).length === 0) return defaults;
  const validator = validatorOf(contract);
  const { properties } = validator.root;
  validator.metered(() => {
    for (const [name, value] of Object.entries(contract.defaultParams)) {
      defaults.set(name, convertDefault(value, properties?.get(name), validator, contract.strict));
    }
    for (const [name, property] of properties ?? []) {
      const value = defaults.has(name) ? undefined : ownDefaultOf(property, validator, contract.strict);
      if (value !== undefined) defaults.set(name, value);
    }
  });
  return defaults;
});

export const parametersOf = memoize((contract: Contract): Parameters => {
  const { inputSchema, defaultParams } = contract;
  return {
    declared: [...new Set([...declaredProperties(inputSchema), ...Object.keys(defaultParams)])],
    required: isList(inputSchema.required) ? [...new Set(inputSchema.required.map(String))] : [],
    hasDefault: (name) => defaultsOf(contract).has(name),
  };
});
