import { _, type FuncKeywordDefinition, type KeywordDefinition, Name } from 'ajv/dist/2020.js';
import { type Origin, weightOf } from './ajv-form.js';
import { isMultiple } from './decimal.js';
import { MAX_FAULTS } from './faults.js';
import { FORMATS, MAX_FORMATTED_LENGTH } from './formats.js';
import { canonical, isList, isObject } from './json.js';
import type { Meter } from './meter.js';

/** Runs first in every subschema: pays for it, and ends the search for faults once there are enough. */
function origin(meter: Meter): KeywordDefinition {
  return {
    keyword: 'origin',
    before: '$ref',
    code({ gen, data, it, schema: value }) {
      const { schema } = value as Origin;
      const weight = weightOf(schema);
      const { minLength, maxLength, minProperties, maxProperties } = schema.assertions;
      const readsText = (minLength ?? maxLength) !== undefined;
      const readsItems = (schema.items ?? schema.contains ?? schema.unevaluatedItems) !== undefined;
      const eachKey = schema.additionalProperties ?? schema.unevaluatedProperties ?? schema.propertyNames;
      const readsKeys = (eachKey ?? schema.patternProperties ?? minProperties ?? maxProperties) !== undefined;
      const pay = (input: unknown, errors: number) => {
        // Ajv copies its list of errors at every `$ref` that fails.
        meter.spend(weight + errors / 16);
        if (readsText && typeof input === 'string') meter.spend(input.length / 8);
        if (readsItems && isList(input)) meter.spend(input.length);
        if (readsKeys && isObject(input)) meter.spend(Object.keys(input).length * 16);
      };
      const errors = new Name('errors');
      gen.code(_`${gen.scopeValue('func', { ref: pay })}(${data}, ${errors})`);
      // Inside a branch, a fault does not yet mean that the value is invalid.
      if (it.compositeRule) return;
      gen.if(_`${errors} > ${MAX_FAULTS * 2}`, () => {
        gen.assign(_`${it.validateName}.errors`, new Name('vErrors')).return(false);
      });
    },
  };
}

/**
 * Ours, in place of Ajv's. Its equality calls a value's own `valueOf` and `toString` and takes quadratic time for
 * `uniqueItems`, and its `multipleOf` is binary.
 */
export function keywordsFor(meter: Meter): KeywordDefinition[] {
  const keyOf = (value: unknown) => {
    const key = canonical(value);
    meter.spend(4 + key.length * (typeof value === 'object' ? 2 : 1 / 8));
    return key;
  };
  const among = (choices: unknown[]) => {
    const keys = new Set(choices.map(canonical));
    return (value: unknown) => keys.has(keyOf(value));
  };
  const replacements: FuncKeywordDefinition[] = [
    { keyword: 'enum', compile: among },
    { keyword: 'const', compile: (only: unknown) => among([only]) },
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
  return [origin(meter), ...replacements.map((keyword) => ({ ...keyword, errors: false }))];
}
