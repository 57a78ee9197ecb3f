import { refusalOf } from '#api';
import { type Cue, cueOfKey } from './context.js';

export const MAX_PARAMETER_DEPTH = 256;

/** `label` is what the keys above a text say about it. */
type Rewrite = (text: string, label: Cue | undefined) => string;

/**
 * Copies parameters with every string, number and nested key rewritten, in the order of their JSON text.
 * A number becomes a string only if its text changes. The parameters' own names are the skill's, and stay.
 */
export function rewriteTexts(params: ReadonlyMap<string, unknown>, rewrite: Rewrite): Map<string, unknown> {
  const copies = new Map<string, unknown>();
  for (const [name, parameter] of params) {
    const copy = (value: unknown, label: Cue | undefined, depth: number): unknown => {
      if (typeof value === 'string') return rewrite(value, label);
      if (typeof value === 'number') {
        const text = rewrite(String(value), label);
        return text === String(value) ? value : text;
      }
      if (typeof value !== 'object' || value === null) return value;
      if (depth === MAX_PARAMETER_DEPTH) {
        const message = `must be nested at most ${MAX_PARAMETER_DEPTH} levels deep`;
        throw refusalOf('invalid_params', [{ path: name, message }]);
      }
      if (Array.isArray(value)) return value.map((item) => copy(item, label, depth + 1));
      // `fromEntries` defines own properties, so `__proto__` is a key like any other.
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [rewrite(key, label), copy(item, cueOfKey(key, label), depth + 1)]),
      );
    };
    copies.set(name, copy(parameter, cueOfKey(name), 0));
  }
  return copies;
}
