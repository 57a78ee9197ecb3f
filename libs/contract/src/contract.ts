import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { JsonObject } from '#api';
import { readSchema } from './read-schema.js';
import type { Schema } from './schema.js';
import { Validator } from './validator.js';

/** The part of a skill that says what a call must bring. Never changed once made. */
export interface Contract {
  readonly inputSchema: JsonObject;
  readonly defaultParams: JsonObject;
  readonly strict: boolean;
}

export const MAX_CACHED_VALIDATORS = 1000;
/** In subschemas. */
const MAX_CACHED_SIZE = 25_000;

const validators = new LRUCache<string, Validator>({ max: MAX_CACHED_VALIDATORS, maxSize: MAX_CACHED_SIZE });
/** Holds keys and no validators, so that a long-lived skill keeps none from being evicted. */
const keys = new WeakMap<JsonObject, string>();

/** Compiled on first use, and shared by all schemas with the same content. */
export function validatorOf({ inputSchema }: Contract): Validator {
  let key = keys.get(inputSchema);
  if (key === undefined) keys.set(inputSchema, (key = hash('sha256', JSON.stringify(inputSchema), 'base64')));
  const cached = validators.get(key);
  if (cached) return cached;
  // Read from its text, in which one object cannot stand in two places.
  const text = JSON.stringify(inputSchema);
  const validator = new Validator(JSON.parse(text) as JsonObject);
  validators.set(key, validator, { size: Math.ceil(validator.size + text.length / 500) });
  return validator;
}

const roots = new WeakMap<JsonObject, Schema>();

/** For describing a schema. It compiles nothing, so that a list of a thousand skills is quick. */
export function rootOf({ inputSchema }: Contract): Schema {
  const root = roots.get(inputSchema) ?? readSchema(JSON.parse(JSON.stringify(inputSchema)) as JsonObject);
  roots.set(inputSchema, root);
  return root;
}
