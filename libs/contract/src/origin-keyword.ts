import { _, type KeywordDefinition, Name } from 'ajv/dist/2020.js';
import type { Origin } from './ajv-form.js';
import { MAX_FAULTS } from './max-faults.js';
import { isList, isObject } from './json.js';
import type { Meter } from './meter.js';
import { type Schema, subschemasOf } from './schema.js';

/** One fault can take several of Ajv's errors. */
const MAX_ERRORS = MAX_FAULTS * 4;

/** Variables of the code that Ajv generates. */
const ERROR_COUNT = new Name('errors');
const ERROR_LIST = new Name('vErrors');

/** The steps that applying a schema takes: in any case, and for each character, item and key of the value. */
function pricesOf(schema: Schema) {
  const {
    required = [],
    dependentRequired = {},
    minLength,
    maxLength,
    minProperties,
    maxProperties,
  } = schema.assertions;
  const eachKey = schema.additionalProperties ?? schema.unevaluatedProperties ?? schema.propertyNames;
  const ifAny = (keyword: unknown, price: number) => (keyword === undefined ? 0 : price);
  return {
    base: 4 + subschemasOf(schema).length + required.length + Object.entries(dependentRequired).flat(2).length,
    character: ifAny(minLength ?? maxLength, 1 / 8),
    item: ifAny(schema.items ?? schema.contains ?? schema.unevaluatedItems, 1),
    key: ifAny(eachKey ?? schema.patternProperties ?? minProperties ?? maxProperties, 16),
  };
}

/** Runs first in every subschema: pays for it, and ends the search for faults once there are enough. */
export function originKeyword(meter: Meter): KeywordDefinition {
  // One function for all subschemas, as Ajv's time to compile is quadratic in the values that its code refers to.
  const pay = (value: unknown, base: number, character: number, item: number, key: number) => {
    if (typeof value === 'string') meter.spend(base + value.length * character);
    else if (isList(value)) meter.spend(base + value.length * item);
    else meter.spend(key > 0 && isObject(value) ? base + Object.keys(value).length * key : base);
  };
  return {
    keyword: 'origin',
    before: '$ref',
    code({ gen, data, it, schema: origin }) {
      const schema = (origin as Origin)();
      const { base, character, item, key } = pricesOf(schema);
      // Ajv copies its list of errors at every `$ref` that fails.
      const fixed = schema.ref ? _`${base} + ${ERROR_COUNT} / 4` : base;
      gen.code(_`${gen.scopeValue('func', { ref: pay })}(${data}, ${fixed}, ${character}, ${item}, ${key})`);
      // Ajv would note the evaluated keys in a plain object, which seems to have `toString` already.
      if (schema.unevaluatedProperties) it.props = gen.var('props', _`Object.create(null)`);
      // Inside a branch, a fault does not yet mean that the value is invalid.
      if (it.compositeRule) return;
      gen.if(_`${ERROR_COUNT} > ${MAX_ERRORS}`, () => {
        gen.assign(_`${it.validateName}.errors`, ERROR_LIST).return(false);
      });
    },
  };
}
