import 'reflect-metadata';
import { expect, test } from 'vitest';
import { checked } from './dto-pipe.js';
import { object, Optional, Required, shortText, slug } from './fields.js';

class Body {
  @Required(slug)
  id!: string;

  @Optional(shortText(2))
  name?: string;

  @Optional(object)
  schema?: object;
}

test('passes values on untouched, and counts characters as code points', () => {
  const schema = JSON.parse('{"__proto__":1,"constructor":2}');
  expect(checked(Body, { id: 'a', name: '😀😀', schema }).schema).toBe(schema);
});

test.each([
  [{}, ['skill.id']],
  [{ id: 'a', name: null }, ['skill.name']],
  [{ id: 'A', name: 'abc', schema: [], nmae: 'a' }, ['skill.nmae', 'skill.id', 'skill.name', 'skill.schema']],
])('lists every fault of %j', (value, paths) => {
  const errors = paths.map((path) => ({ path, message: expect.stringMatching(/^(is|must) /) }));
  expect(() => checked(Body, value, 'skill.')).toThrow(expect.objectContaining({ particulars: { errors } }));
});
