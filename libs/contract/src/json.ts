import type { JsonObject } from '#api';

export const MAX_NESTING = 32;

export const TYPES = ['string', 'integer', 'number', 'boolean', 'array', 'object', 'null'] as const;
export type JsonType = (typeof TYPES)[number];

export const isList = (value: unknown): value is unknown[] => Array.isArray(value);

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !isList(value);

/** Returns a value's narrowest JSON type, so a whole number is an `integer`. */
export function typeOf(value: unknown): JsonType {
  if (typeof value === 'string') return 'string';
  if (typeof value === 'number') return Number.isInteger(value) ? 'integer' : 'number';
  if (typeof value === 'boolean') return 'boolean';
  if (isList(value)) return 'array';
  return value === null ? 'null' : 'object';
}

/** Says why a value is unsafe to walk or to write as JSON, or returns undefined if it is safe. */
export function jsonFaultOf(value: unknown, levelsLeft = MAX_NESTING): string | undefined {
  // JSON.parse reads 1e400 as Infinity, which JSON.stringify writes as null.
  if (typeof value === 'number' && !Number.isFinite(value)) return 'must hold no number beyond ±1.79e308';
  if (typeof value !== 'object' || value === null) return undefined;
  if (levelsLeft === 0) return `must be nested at most ${MAX_NESTING} levels deep`;
  for (const child of isList(value) ? value : Object.values(value)) {
    const fault = jsonFaultOf(child, levelsLeft - 1);
    if (fault !== undefined) return fault;
  }
  return undefined;
}

/** Writes a value with sorted keys, so that equal JSON values give equal strings. */
export function canonical(value: unknown): string {
  if (isList(value)) return `[${value.map(canonical).join()}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`).join()}}`;
}

/** A caller chooses the keys, so a fault quotes only their start. */
const MAX_QUOTED_KEY = 64;
const PLAIN_KEY = /^[\p{L}\p{M}\p{N}_$-]+$/u;

/** Extends a path such as `rows[0].to` by one key or index. */
export function pathTo(parent: string, step: string | number): string {
  if (typeof step === 'number') return `${parent}[${step}]`;
  const key = step.length > MAX_QUOTED_KEY ? `${step.slice(0, MAX_QUOTED_KEY)}…` : step;
  if (!PLAIN_KEY.test(key)) return `${parent}[${JSON.stringify(key)}]`;
  return parent === '' ? key : `${parent}.${key}`;
}

export interface Located {
  value: unknown;
  path: string;
}

/** Resolves a JSON Pointer through own properties. The value is undefined if it is missing. */
export function resolvePointer({ value, path }: Located, pointer: string): Located {
  for (const token of pointer.split('/').slice(1)) {
    const key = token.replaceAll('~1', '/').replaceAll('~0', '~');
    path = pathTo(path, isList(value) ? Number(key) : key);
    if (isList(value)) value = value[Number(key)];
    else value = isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  }
  return { value, path };
}
