import { expect, test } from 'vitest';
import { breakingChanges } from './breaking.js';

const TEXT = { type: 'string' };

const contract = (properties, { defaultParams = {}, strict = false, ...keywords } = {}) => ({
  inputSchema: { type: 'object', properties, ...keywords },
  defaultParams,
  strict,
});

const one = contract({ a: TEXT });
const two = (more = {}) => contract({ a: TEXT, b: TEXT }, more);
const closed = { required: ['a'], additionalProperties: false };

test.each([
  ['nothing', one, one, []],
  ['a new optional parameter', one, two(), []],
  ['a first parameter', contract({}), one, []],
  ['a new required parameter', contract({ a: TEXT }, closed), two({ required: ['a', 'b'] }), [/b must now be given/]],
  ['one with a default', one, two({ required: ['a', 'b'], defaultParams: { a: '', b: '' } }), []],
  ["one with the schema's default", one, contract({ a: { ...TEXT, default: 'x' } }, { required: ['a'] }), []],
  ['a lost default', two({ required: ['a'], defaultParams: { a: '' } }), two({ required: ['a'] }), [/a must now/]],
  ['another default', two({ defaultParams: { b: 'x' } }), two({ defaultParams: { b: 'y' } }), []],
  ['no longer required', two({ required: ['a', 'b'] }), two({ required: ['a'] }), []],
  ['a removed parameter', two(), one, [/b is gone/]],
  ['a removed parameter of a closed schema', two(closed), contract({ a: TEXT }, closed), [/b is gone/]],
  ['another order', two(), contract({ b: TEXT, a: TEXT }), [/fills b, not a/]],
  ['closing a schema that drops unknown keys', one, contract({ a: TEXT }, { additionalProperties: false }), []],
  ['strict', contract({ a: TEXT }, closed), contract({ a: TEXT }, { ...closed, strict: true }), [/strict/]],
  ['no longer strict', contract({ a: TEXT }, { ...closed, strict: true }), contract({ a: TEXT }, closed), []],
  ['a rule across parameters', two(), two({ dependentRequired: { a: ['b'] } }), [/The schema.*dependentRequired/]],
  ["a prototype's name", contract({ constructor: TEXT }), contract({ toString: TEXT }), [/gone/, /fills toString/]],
])('the contract: %s', (_, before, after, reasons) => {
  expect(breakingChanges(before, after)).toEqual(reasons.map((reason) => expect.stringMatching(reason)));
});

const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
const sealed = { additionalProperties: false };

/** In each row the second accepts less than the first, so going back breaks nobody. */
test.each([
  [{}, TEXT],
  [true, false],
  [{ type: 'number' }, { type: 'integer' }],
  [{ type: ['string', 'null'] }, TEXT],
  [{ enum: ['x', 'y'] }, { enum: ['y'] }],
  [TEXT, { ...TEXT, enum: ['x'] }],
  [{ minimum: 1 }, { minimum: 2 }],
  [{ maxLength: 9 }, { maxLength: 8 }],
  [TEXT, { ...TEXT, minLength: 1 }],
  [TEXT, { ...TEXT, pattern: '^a' }],
  [TEXT, { ...TEXT, format: 'email' }],
  [{ uniqueItems: false }, { uniqueItems: true }],
  [{ items: {} }, { items: TEXT }],
  [object({ x: TEXT }), object({ x: TEXT }, { required: ['x'] })],
  [object({ x: TEXT }), object({ x: { ...TEXT, maxLength: 1 } })],
  [object({ x: TEXT }), object({ x: TEXT }, sealed)],
  [object({ x: TEXT, y: TEXT }, sealed), object({ x: TEXT }, sealed)],
  [object({ x: TEXT }, sealed), { type: 'object', ...sealed }],
])('a parameter: %j to %j breaks, and not the other way', (wide, narrow) => {
  const [before, after] = [contract({ a: wide }), contract({ a: narrow })];
  expect(breakingChanges(before, after)).toEqual([expect.stringContaining('The parameter a')]);
  expect(breakingChanges(after, before)).toEqual([]);
});

test.each([
  [TEXT, { type: 'integer' }, true],
  [{ pattern: 'a' }, { pattern: 'b' }, true],
  [{ patternProperties: { '^x': {} }, ...sealed }, sealed, true],
  [{ prefixItems: [{}], items: TEXT }, { items: TEXT }, true],
  [TEXT, { ...TEXT, description: 'Words', title: 'A', examples: ['x'], 'x-own': 1 }, false],
  [TEXT, { type: ['string'], minLength: 0, uniqueItems: false }, false],
  [{ enum: [{ x: 1, y: 2 }, 3] }, { enum: [3, { y: 2, x: 1 }] }, false],
])('a parameter: whether %j to %j may break is %s', (before, after, breaks) => {
  expect(breakingChanges(contract({ a: before }), contract({ a: after })).length > 0).toBe(breaks);
});

test('a change behind a $ref may break', () => {
  const withDefinition = (text) => contract({ a: { $ref: '#/$defs/text' } }, { $defs: { text } });
  expect(breakingChanges(withDefinition(TEXT), withDefinition({ ...TEXT, maxLength: 1 }))).toHaveLength(1);
});
