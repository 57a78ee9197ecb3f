import { describe, expect, it } from 'vitest';
import { checkContract } from './index.js';

function faultsOf(inputSchema, defaultParams = {}, strict = false) {
  try {
    checkContract({ inputSchema, defaultParams, strict });
    return [];
  } catch (error) {
    expect(error.code).toBe('invalid_schema');
    return error.extensions.errors.map(({ path, message }) => `${path}: ${message}`);
  }
}
const withX = (x, rest = {}) => ({ type: 'object', properties: { x }, ...rest });
const nested = (levels) => JSON.parse(`${'{"a":'.repeat(levels)}1${'}'.repeat(levels)}`);
const named = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`d${i}`, make(i)]));
const ref = (name) => ({ $ref: `#/$defs/${name}` });
const X = { $ref: '#/properties/x' };

describe('size', () => {
  it('takes 64 KiB of UTF-8 and not a byte more', () => {
    const title = 'é'.repeat((65_536 - '{"title":""}'.length) / 2);
    expect(faultsOf({ title })).toEqual([]);
    expect(faultsOf({ title: `${title}e` })).toEqual(['inputSchema: must be at most 64 KiB as compact JSON']);
    expect(faultsOf({}, { a: 'a'.repeat(512 * 1024) })).toEqual([expect.stringMatching(/^defaultParams: .*512 KiB/)]);
  });

  it.each([33, 200_000])('takes 32 levels, and not %i', (levels) => {
    expect(faultsOf(nested(32), nested(32))).toEqual([]);
    expect(faultsOf(nested(levels))).toEqual(['inputSchema: must be nested at most 32 levels deep']);
    expect(faultsOf({}, nested(levels))).toEqual(['defaultParams: must be nested at most 32 levels deep']);
  });
});

it.each([
  ['no keywords', {}],
  ['draft-07', withX({ items: [{}] }, { $schema: 'http://json-schema.org/draft-07/schema#' })],
  ['annotations of the wrong type', withX({ examples: 'one', title: 1, optional: true })],
  ['a reference into an unknown keyword', withX({ $ref: '#/components/a~1b%20c' }, { components: { 'a/b c': {} } })],
  ['a reference by anchor', withX({ $ref: '#a' }, { $defs: { a: { $anchor: 'a' } } })],
  [
    'a reference by its own $id',
    withX({ $ref: 'https://a.example/s#/$defs/a' }, { $id: 'https://a.example/s', $defs: { a: {} } }),
  ],
  ['data that looks like a reference', withX({ const: { $ref: 'elsewhere' }, default: { $id: '' } })],
  ['properties named like keywords', { properties: { $ref: {}, $id: {}, pattern: {}, origin: {} } }],
  ['a tree', withX({ properties: { left: X, right: X, children: { items: X } } })],
  [
    'a recursive union',
    withX({ anyOf: [{ properties: { and: { items: X } } }, { properties: { or: { items: X } } }] }),
  ],
  ['a definition used often', { properties: named(400, () => ref('a')), $defs: { a: { type: 'string' } } }],
  ['the widest branch', withX({ anyOf: [{ properties: named(1197, () => ({ type: 'string' })) }] })],
])('accepts %s', (_, schema) => {
  expect(faultsOf(schema)).toEqual([]);
});

it.each([
  [{ type: 'string' }, /^inputSchema\.type: must be "object"/],
  [{ $schema: 'http://json-schema.org/draft-04/schema#' }, /^inputSchema\.\$schema: .*draft-07/],
  [withX({ type: 'text' }), /^inputSchema\.properties\.x\.type: must be one of string/],
  [withX('string'), /x: must be a schema/],
  [withX({ required: true }), /x\.required: must be a list/],
  [withX({ anyOf: [] }), /x\.anyOf: must be a list/],
  [withX({ maximum: Infinity }), /no number beyond/],
  [withX({ items: [{}] }, { $schema: 'https://json-schema.org/draft/2020-12/schema' }), /x\.items: must be a schema/],
  [withX({ $ref: 'https://schemas.invalid/x.json' }), /x\.\$ref: must point inside/],
  [withX({ $ref: '#/constructor' }), /points at nothing/],
  [withX({ $ref: '#/%' }), /must point inside/],
  [withX({ $dynamicRef: '#a' }, { $dynamicAnchor: 'a', $defs: { b: { $id: 'b', $dynamicAnchor: 'a' } } }), /several/],
  [withX({ pattern: '(?=a)' }), /x\.pattern: .*look-ahead/],
  [withX({ pattern: '(?<!a)b' }), /look-behind/],
  [withX({ pattern: '(a)\\1' }), /back-reference/],
  [withX({ pattern: '\\Aa' }), /not an escape/],
  [withX({ pattern: '(' }), /not a usable pattern/],
  [withX({ pattern: 'a{1001}' }), /use maxLength/],
  [withX({ pattern: '(?:abcdefghijk){1000}' }), /counts written out/],
  [withX({ pattern: 'a'.repeat(2049) }), /2048 characters/],
  [{ patternProperties: { '(?!a)': {} } }, /^inputSchema\.patternProperties\["\(\?!a\)"\]/],
  [{ $ref: '#' }, /loops/],
  [withX(ref('a'), { $defs: { a: { anyOf: [{ type: 'null' }, ref('b')] }, b: { not: ref('a') } } }), /loops/],
  [
    withX(ref('d0'), { $defs: { ...named(30, (i) => ({ allOf: [ref(`d${i + 1}`), ref(`d${i + 1}`)] })), d30: {} } }),
    /multiply/,
  ],
  [withX({ allOf: [{ items: X }, { items: X }] }), /multiply/],
  [withX({ properties: { a: X }, patternProperties: { a: X } }), /multiply/],
  [withX(ref('d0'), { $defs: { ...named(200, (i) => ref(`d${i + 1}`)), d200: {} } }), /100 subschemas deep/],
  [{ properties: named(1200, () => ({})) }, /at most 1200 subschemas/],
  [{ dependentRequired: named(1200, () => ['a']) }, /at most 1200 subschemas/],
  [{ properties: { ['a'.repeat(30_000)]: { properties: named(100, () => ({})) } } }, /too long names/],
])('refuses schema %#', (schema, fault) => {
  expect(faultsOf(schema)).toEqual([expect.stringMatching(fault)]);
});

it("keeps one schema's $id from every other", () => {
  const $id = 'https://a.example/shared';
  expect(faultsOf(withX({ type: 'string' }, { $id }), { x: 'a' })).toEqual([]);
  expect(faultsOf(withX({ type: 'boolean' }, { $id }), { x: true })).toEqual([]);
  expect(faultsOf(withX({ $ref: $id }))).toHaveLength(1);
});

it('needs a strict schema to be closed', () => {
  expect(faultsOf(withX({}, { required: ['x'], additionalProperties: false }), {}, true)).toEqual([]);
  expect(faultsOf(withX({}, { required: ['y'] }), {}, true)).toEqual([
    'inputSchema.additionalProperties: must be false in a strict skill',
    'inputSchema.required: must list x in a strict skill',
    'inputSchema.required: lists y, which must be in properties too',
  ]);
  const byPattern = withX({}, { required: ['x'], additionalProperties: false, patternProperties: { '^y': {} } });
  expect(faultsOf(byPattern, {}, true)).toEqual([expect.stringMatching(/^inputSchema.patternProperties: /)]);
});

it('judges a default as a call would', () => {
  const schema = withX(ref('n'), { $defs: { n: { type: 'integer' } }, required: ['x'], additionalProperties: false });
  expect(faultsOf(schema, { x: '5', undeclared: [] })).toEqual([]);
  expect(faultsOf(schema, { x: 'five' })).toEqual(['defaultParams.x: must be an integer']);
  expect(faultsOf(schema, { x: '5' }, true)).toEqual(['defaultParams.x: must be an integer']);
});
