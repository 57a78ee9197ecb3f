// Adapts Ajv to schemas that users write: translates them, and bounds the work that they cause.
import type { FuncKeywordDefinition } from 'ajv';
import { fullFormats } from 'ajv-formats/dist/formats.js';
import { _, type KeywordDefinition, Name } from 'ajv/dist/2020.js';
import type { JsonObject } from '#api';
import { isMultiple } from './decimal.js';
import { canonical, isList, isObject } from './json.js';
import { MAX_FAULTS, NAMED, type Schema, SINGLE, subschemasOf } from './schema.js';
import type { Meter } from './workload.js';

/** Formats are checked by regular expressions that backtrack, so their input must be short. */
export const MAX_FORMATTED_LENGTH = 8192;

const EXAMPLES = [
  ['date', '2031-12-31'],
  ['time', '23:59:00Z'],
  ['date-time', '2031-12-31T23:59:00Z'],
  ['duration', 'P1DT12H'],
  ['email', 'name@host.example'],
  ['hostname', 'host.example'],
  ['ipv4', '192.0.2.1'],
  ['ipv6', '2001:db8::1'],
  ['uri', 'https://host.example/page'],
  ['uri-reference', '/page'],
  ['uuid', '01234567-89ab-4def-8123-456789abcdef'],
] as const;

function testOf(format: unknown): (text: string) => boolean {
  if (format instanceof RegExp) return (text) => format.test(text);
  if (typeof format === 'function') return format as (text: string) => boolean;
  return testOf((format as { validate: unknown }).validate);
}

/** The values of `format` that are enforced. Any other is ignored. */
export const FORMATS = new Map<string, { example: string; fits: (text: string) => boolean }>(
  EXAMPLES.map(([name, example]) => [name, { example, fits: testOf(fullFormats[name]) }]),
);

type AjvSchema = JsonObject | true;

export const addressOf = (schema: Schema): string => `subschema-${schema.id}`;

/** Links an Ajv error to our subschema. It is a function so that Ajv does not search it. */
export type Origin = () => Schema;

// Makes a union or `contains` fail with a single error. Under `if`, Ajv discards the errors of the
// branches and items that do not match, so they cannot pile up.
const asOneError = (test: JsonObject, keyword: string, origin: Origin) => ({
  if: test,
  else: { origin, standsFor: keyword, not: true },
});

/** Ajv skips a key named `__proto__`, so that key is rewritten as an equivalent pattern. */
function patternsOf({ properties, patternProperties }: Schema): Map<string, Schema> {
  const patterns = new Map(patternProperties);
  const [property, pattern] = [properties?.get('__proto__'), patterns.get('__proto__')];
  if (property) patterns.set('^(?:__proto__)$', property);
  if (pattern) patterns.set('(?:__proto__)', pattern);
  return patterns;
}

/** Translates a parsed schema into the JSON that Ajv compiles. */
export function toAjvSchema(schema: Schema): AjvSchema {
  const origin: Origin = () => schema;
  if (schema.literal !== undefined) return schema.literal || { origin, not: true };
  const { minContains, maxContains, dependentRequired = {}, ...assertions } = schema.assertions;
  const form: JsonObject = { ...assertions, origin };
  if (schema.ref) form.$ref = addressOf(schema.ref);
  if (schema.prefixItems) form.prefixItems = schema.prefixItems.map(toAjvSchema);
  for (const keyword of SINGLE) {
    const subschema = schema[keyword];
    if (subschema && keyword !== 'contains') form[keyword] = toAjvSchema(subschema);
  }
  for (const keyword of NAMED) {
    const entries = [...((keyword === 'patternProperties' ? patternsOf(schema) : schema[keyword]) ?? [])];
    if (entries.length > 0) form[keyword] = Object.fromEntries(entries.map(([key, one]) => [key, toAjvSchema(one)]));
  }
  const allOf = schema.allOf?.map(toAjvSchema) ?? [];
  for (const keyword of ['anyOf', 'oneOf'] as const) {
    const branches = schema[keyword];
    if (branches) allOf.push(asOneError({ [keyword]: branches.map(toAjvSchema) }, keyword, origin));
  }
  // Ajv's own `dependentRequired` generates code that is quadratic in the number of names.
  for (const [given, required] of Object.entries(dependentRequired)) {
    allOf.push({ dependentSchemas: { [given]: { origin, given, required } } });
  }
  if (schema.contains) {
    allOf.push(asOneError({ contains: toAjvSchema(schema.contains), minContains, maxContains }, 'contains', origin));
  }
  return allOf.length > 0 ? { ...form, allOf } : form;
}

/** Ajv may report several errors for one fault, so it is allowed to collect more of them. */
const MAX_ERRORS = MAX_FAULTS * 4;

/** These name variables inside the code that Ajv generates. */
const ERROR_COUNT = new Name('errors');
const ERROR_LIST = new Name('vErrors');

/** The steps that applying a schema costs: a base, plus a cost per character, item and key. */
function costsOf(schema: Schema) {
  const { required = [], dependentRequired = {} } = schema.assertions;
  const { minLength, maxLength, minProperties, maxProperties } = schema.assertions;
  const eachKey = schema.additionalProperties ?? schema.unevaluatedProperties ?? schema.propertyNames;
  const ifAny = (keyword: unknown, cost: number) => (keyword === undefined ? 0 : cost);
  return {
    base: 4 + subschemasOf(schema).length + required.length + Object.entries(dependentRequired).flat(2).length,
    character: ifAny(minLength ?? maxLength, 1 / 8),
    item: ifAny(schema.items ?? schema.contains ?? schema.unevaluatedItems, 1),
    key: ifAny(eachKey ?? schema.patternProperties ?? minProperties ?? maxProperties, 16),
  };
}

/** Defines a keyword that charges each subschema to the meter, and stops at `MAX_ERRORS`. */
export function originKeyword(meter: Meter): KeywordDefinition {
  // All subschemas share this function, as Ajv's compile time is quadratic in such references.
  const charge = (value: unknown, base: number, character: number, item: number, key: number) => {
    if (typeof value === 'string') meter.spend(base + value.length * character);
    else if (isList(value)) meter.spend(base + value.length * item);
    else meter.spend(key > 0 && isObject(value) ? base + Object.keys(value).length * key : base);
  };
  return {
    keyword: 'origin',
    before: '$ref',
    code({ gen, data, it, schema: origin }) {
      const schema = (origin as Origin)();
      const { base, character, item, key } = costsOf(schema);
      // Ajv copies its list of errors at every `$ref` that fails, so a `$ref` costs more for each.
      const fixed = schema.ref ? _`${base} + ${ERROR_COUNT} / 4` : base;
      gen.code(_`${gen.scopeValue('func', { ref: charge })}(${data}, ${fixed}, ${character}, ${item}, ${key})`);
      // Ajv would track evaluated keys in a plain object, which always seems to have `toString`.
      if (schema.unevaluatedProperties) it.props = gen.var('props', _`Object.create(null)`);
      // Inside a branch, a fault does not yet mean that the value is invalid.
      if (it.compositeRule) return;
      gen.if(_`${ERROR_COUNT} > ${MAX_ERRORS}`, () => {
        gen.assign(_`${it.validateName}.errors`, ERROR_LIST).return(false);
      });
    },
  };
}

/**
 * Defines keywords that replace Ajv's. Ajv's equality calls a value's own `valueOf`, its
 * `uniqueItems` is quadratic, its `multipleOf` is binary, and its formats take any length.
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
