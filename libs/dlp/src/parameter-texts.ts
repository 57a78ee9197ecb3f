import { refusalOf } from '#api';
import { cueOfKey, CUE_WINDOW } from './context.js';
import { type KeyContext, NO_KEY } from './detector.js';

export const MAX_PARAMETER_DEPTH = 256;

type Rewrite = (text: string, context: KeyContext) => string;

/** The context for scanning one of an object's keys, since a key can be sensitive too. */
export const contextOfKey = (object: KeyContext): KeyContext => ({ label: object.label, key: '', mayBeCode: true });

/** The context for scanning the value under one of an object's keys. */
export function contextUnder(key: string, outer: KeyContext): KeyContext {
  const parent = outer.key.slice(outer.key.lastIndexOf('.') + 1);
  const path = parent === '' ? key : `${parent}.${key}`;
  return { key: path.slice(-CUE_WINDOW), label: cueOfKey(key, outer.label), mayBeCode: outer.mayBeCode };
}

/**
 * Copies parameters, passing every string, number and nested key through `rewrite` in order. A
 * number becomes a string only if it changes. Top-level names are the skill's own, and stay.
 */
export function rewriteTexts(params: ReadonlyMap<string, unknown>, rewrite: Rewrite): Map<string, unknown> {
  const copies = new Map<string, unknown>();
  for (const [name, parameter] of params) {
    const copy = (value: unknown, context: KeyContext, depth: number): unknown => {
      if (typeof value === 'string') return rewrite(value, context);
      if (typeof value === 'number') {
        const text = rewrite(String(value), context);
        return text === String(value) ? value : text;
      }
      if (typeof value !== 'object' || value === null) return value;
      if (depth === MAX_PARAMETER_DEPTH) {
        const message = `must be nested at most ${MAX_PARAMETER_DEPTH} levels deep`;
        throw refusalOf('invalid_params', [{ path: name, message }]);
      }
      if (Array.isArray(value)) return value.map((item) => copy(item, context, depth + 1));
      // `fromEntries` defines own properties, so `__proto__` is a key like any other.
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [
          rewrite(key, contextOfKey(context)),
          copy(item, contextUnder(key, context), depth + 1),
        ]),
      );
    };
    copies.set(name, copy(parameter, contextUnder(name, NO_KEY), 0));
  }
  return copies;
}
