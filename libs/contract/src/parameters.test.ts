import { expect, it } from 'vitest';
import { declaredProperties, parametersOf } from './index.js';

it('lists the properties, then the keys of defaultParams, and counts only usable defaults', () => {
  const properties = { b: { default: 0 }, a: {}, c: { type: 'string', default: null } };
  const contract = { inputSchema: { properties, required: ['a'] }, defaultParams: { z: 1, a: 1 }, strict: false };
  const { declared, required, hasDefault } = parametersOf(contract);
  expect({ declared, required }).toEqual({ declared: ['b', 'a', 'c', 'z'], required: ['a'] });
  expect([...declared, 'toString'].filter(hasDefault)).toEqual(['b', 'a', 'z']);
});

it('finds no properties in a malformed schema', () => {
  expect(declaredProperties({ properties: ['a'] })).toEqual([]);
});
