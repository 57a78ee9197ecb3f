import type { FuncKeywordDefinition } from 'ajv';
import { isMultiple } from './decimal.js';
import { FORMATS, MAX_FORMATTED_LENGTH } from './formats.js';
import { canonical } from './json.js';
import type { Meter } from './meter.js';

/**
 * Ours, in place of Ajv's. Its equality calls a value's own `valueOf` and `toString` and takes quadratic time for
 * `uniqueItems`, its `multipleOf` is binary, and its formats take text of any length.
 */
export function replacedKeywords(meter: Meter): FuncKeywordDefinition[] {
  const keyOf = (value: unknown) => {
    const key = canonical(value);
    meter.spend(4 + key.length * (typeof value === 'object' ? 2 : 1 / 8));
    return key;
  };
  const choiceKeys = new Map<unknown[], Set<string>>();
  const isAmong = (choices: unknown[], value: unknown) => {
    const keys = choiceKeys.get(choices) ?? new Set(choices.map(canonical));
    choiceKeys.set(choices, keys);
    return keys.has(keyOf(value));
  };
  const isEqual = (only: unknown, value: unknown) =>
    only === value || (typeof only === 'object' && typeof value === 'object' && keyOf(only) === keyOf(value));
  const replacements: FuncKeywordDefinition[] = [
    { keyword: 'enum', validate: isAmong },
    { keyword: 'const', validate: isEqual },
    {
      keyword: 'uniqueItems',
      type: 'array',
      validate: (wanted: boolean, items: unknown[]) => !wanted || new Set(items.map(keyOf)).size === items.length,
    },
    {
      keyword: 'multipleOf',
      type: 'number',
      validate: (step: number, value: number) => {
        meter.spend(40);
        return isMultiple(value, step);
      },
    },
    {
      keyword: 'format',
      type: 'string',
      validate: (name: string, text: string) => {
        const format = FORMATS.get(name);
        if (!format) return true;
        meter.spend(20 + text.length);
        return text.length <= MAX_FORMATTED_LENGTH && format.fits(text);
      },
    },
  ];
  return replacements.map((keyword) => ({ ...keyword, errors: false }));
}
