import { refusalOf } from '#api';
import { cueOfKey, REACH } from './context.js';
import { type KeyContext, NO_KEY } from './detector.js';

export const MAX_PARAMETER_DEPTH = 256;

type Rewrite = (text: string, place: KeyContext) => string;

/** The place of an object's own key, which is a text too. */
export const contextOfKey = (object: KeyContext): KeyContext => ({ label: object.label, key: '', mayBeCode: true });

/** The place of the value under a key of an object. */
export function contextUnder(key: string, outer: KeyContext): KeyContext {
  const parent = outer.key.slice(outer.key.lastIndexOf('.') + 1);
  const path = parent === '' ? key : `${parent}.${key}`;
  return { key: path.slice(-REACH), label: cueOfKey(key, outer.label), mayBeCode: outer.mayBeCode };
}

/**
 * Copies parameters with every string, number and nested key rewritten, in the order of their JSON text.
 * A number becomes a string only if its text changes. The parameters' own names are the skill's, and stay.
 */
export function rewriteTexts(params: ReadonlyMap<string, unknown>, rewrite: Rewrite): Map<string, unknown> {
  const copies = new Map<string, unknown>();
  for (const [name, parameter] of params) {
    const copy = (value: unknown, place: KeyContext, depth: number): unknown => {
      if (typeof value === 'string') return rewrite(value, place);
      if (typeof value === 'number') {
        const text = rewrite(String(value), place);
        return text === String(value) ? value : text;
      }
      if (typeof value !== 'object' || value === null) return value;
      if (depth === MAX_PARAMETER_DEPTH) {
        const message = `must be nested at most ${MAX_PARAMETER_DEPTH} levels deep`;
        throw refusalOf('invalid_params', [{ path: name, message }]);
      }
      if (Array.isArray(value)) return value.map((item) => copy(item, place, depth + 1));
      // `fromEntries` defines own properties, so `__proto__` is a key like any other.
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [
          rewrite(key, contextOfKey(place)),
          copy(item, contextUnder(key, place), depth + 1),
        ]),
      );
    };
    copies.set(name, copy(parameter, contextUnder(name, NO_KEY), 0));
  }
  return copies;
}
