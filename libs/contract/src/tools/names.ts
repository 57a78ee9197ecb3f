import { hash } from 'node:crypto';
import type { JsonObject } from '#api';
import type { Contract } from '../contract.js';
import { inputsOf } from '../inputs.js';
import { memoize } from '../schema.js';

const MAX_NAME_LENGTH = 64;
const LETTERS_FOR_DIGITS = 'ABCDEFGHIJ';

/**
 * Makes a name that every provider accepts: `3d-view` becomes `_3d-view`. If there is no room for
 * `_`, the first digit becomes a capital. No slug holds `_` or a capital, so names stay unique.
 */
export function toolNameOf(slug: string): string {
  if (!/^\d/.test(slug)) return slug;
  return slug.length < MAX_NAME_LENGTH ? `_${slug}` : LETTERS_FOR_DIGITS.charAt(Number(slug[0])) + slug.slice(1);
}

/** Undoes `toolNameOf`. Any other text comes back as it is. */
export function slugOfTool(name: string): string {
  if (/^_\d/.test(name)) return name.slice(1);
  return /^[A-J][a-z\d-]{63}$/.test(name) ? `${LETTERS_FOR_DIGITS.indexOf(name.charAt(0))}${name.slice(1)}` : name;
}

/** Anthropic refuses the whole request if one parameter's name is not of this form. */
const PLAIN_KEY = /^[\w.-]{1,64}$/;

export function plainKeyOf(name: string): string {
  if (PLAIN_KEY.test(name)) return name;
  const legible = name.normalize('NFKD').replaceAll(/[^\w.-]/g, '');
  return `${legible.slice(0, 48)}_${hash('sha256', name).slice(0, 12)}`;
}

const namesByPlainKey = memoize((contract: Contract) => {
  const names = new Set(inputsOf(contract).map(({ name }) => name));
  return new Map([...names].map((name) => [plainKeyOf(name), name] as const).filter(([key]) => !names.has(key)));
});

/** Undoes `plainKeyOf` on the keys of the tool input that an LLM sent. */
export function paramsOfToolInput(contract: Contract, input: JsonObject): JsonObject {
  const names = namesByPlainKey(contract);
  if (names.size === 0) return input;
  return Object.fromEntries(Object.entries(input).map(([key, value]) => [names.get(key) ?? key, value]));
}
