import type { JsonObject } from '#api';

export const MAX_NESTING = 32;

export const TYPES = ['string', 'integer', 'number', 'boolean', 'array', 'object', 'null'] as const;
export type JsonType = (typeof TYPES)[number];

export const isList = (value: unknown): value is unknown[] => Array.isArray(value);

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !isList(value);

/** The narrowest type: `number` here is one with a fraction. */
export function typeOf(value: unknown): JsonType {
  if (typeof value === 'string') return 'string';
  if (typeof value === 'number') return Number.isInteger(value) ? 'integer' : 'number';
  if (typeof value === 'boolean') return 'boolean';
  if (isList(value)) return 'array';
  return value === null ? 'null' : 'object';
}

/** Why a value is unsafe to walk or to write back as JSON, if it is. Never recurses past the limit. */
export function flawOf(value: unknown, levelsLeft = MAX_NESTING): string | undefined {
  // JSON.parse reads 1e400 as Infinity, which JSON.stringify writes as null.
  if (typeof value === 'number' && !Number.isFinite(value)) return 'must hold no number beyond ±1.79e308';
  if (typeof value !== 'object' || value === null) return undefined;
  if (levelsLeft === 0) return `must be nested at most ${MAX_NESTING} levels deep`;
  for (const child of isList(value) ? value : Object.values(value)) {
    const flaw = flawOf(child, levelsLeft - 1);
    if (flaw !== undefined) return flaw;
  }
  return undefined;
}

/** Two values are equal in JSON Schema's sense exactly when this text is. */
export function canonical(value: unknown): string {
  if (isList(value)) return `[${value.map(canonical).join()}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`).join()}}`;
}
