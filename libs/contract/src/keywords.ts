import { isList, isObject, TYPES } from './json.js';

interface Form {
  fits: (value: unknown) => boolean;
  expected: string;
}

const isText = (value: unknown) => typeof value === 'string';
const isNames = (value: unknown) => isList(value) && value.every(isText);
const isType = (value: unknown) => TYPES.some((type) => type === value);

const TEXT: Form = { fits: isText, expected: 'a string' };
const NUMBER: Form = { fits: (value) => typeof value === 'number', expected: 'a number' };
const COUNT: Form = {
  fits: (value) => Number.isInteger(value) && Number(value) >= 0,
  expected: 'a whole number, 0 or more',
};

/** What each assertion keyword must hold. No other keyword reaches Ajv, so none of its extensions can be invoked. */
export const ASSERTION_FORMS = new Map<string, Form>(
  Object.entries({
    type: {
      fits: (value) => (isList(value) ? value.length > 0 && value.every(isType) : isType(value)),
      expected: `one of ${TYPES.join(', ')}, or a list of them`,
    },
    const: { fits: () => true, expected: 'any value' },
    enum: { fits: isList, expected: 'a list of choices' },
    minimum: NUMBER,
    maximum: NUMBER,
    exclusiveMinimum: NUMBER,
    exclusiveMaximum: NUMBER,
    multipleOf: { fits: (value) => typeof value === 'number' && value > 0, expected: 'a number above 0' },
    minLength: COUNT,
    maxLength: COUNT,
    pattern: TEXT,
    format: TEXT,
    minItems: COUNT,
    maxItems: COUNT,
    minContains: COUNT,
    maxContains: COUNT,
    uniqueItems: { fits: (value) => typeof value === 'boolean', expected: 'true or false' },
    minProperties: COUNT,
    maxProperties: COUNT,
    required: { fits: isNames, expected: 'a list of property names, beside `properties`' },
    dependentRequired: {
      fits: (value) => isObject(value) && Object.values(value).every(isNames),
      expected: 'an object whose values are lists of property names',
    },
  } satisfies Record<string, Form>),
);
