import { expect, test } from 'vitest';
import { mayBreak } from './may-break.js';

const text = { type: 'string' };
const contract = (properties: object, schema = {}, rest = {}) => ({
  inputSchema: { type: 'object', properties, required: ['input'], ...schema },
  defaultParams: {},
  strict: false,
  ...rest,
});
const both = { input: text, tone: text };
const required = { required: ['input', 'tone'] };

test.each([
  ['a description', contract({ ...both, tone: { ...text, description: 'How it sounds' } }), false],
  ['a new optional parameter', contract({ ...both, more: text }), false],
  ['a requirement that has a default', contract(both, required, { defaultParams: { tone: 'dry' } }), false],
  ['a requirement', contract(both, required), true],
  ['a removed parameter', contract({ input: text }), true],
  ['another type', contract({ ...both, tone: { type: 'number' } }), true],
  ['a closed schema', contract(both, { additionalProperties: false }), true],
  ['another first parameter', contract({ tone: text, input: text }, { required: [] }), true],
  ['strictness', contract(both, {}, { strict: true }), true],
])('an edit that brings %s', (_, after, expected) => {
  expect(mayBreak(contract(both), after)).toBe(expected);
});
