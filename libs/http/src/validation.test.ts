import { Type } from '@sinclair/typebox';
import { expect, test } from 'vitest';
import { ROUTES } from '#api';
import { checked, RequestPipe } from './validation.js';

const pipe = (route, type, value, name?) => new RequestPipe(ROUTES[route]).transform(value, { type, data: name });

function faultsOf(check: () => unknown) {
  try {
    check();
    return [];
  } catch (error) {
    return error.extensions.errors.map(({ path, message }) => `${path} ${message}`);
  }
}

test('passes values on untouched, and counts characters as code points', () => {
  const inputSchema = JSON.parse('{"__proto__":1,"constructor":2}');
  const body = { note: '😀'.repeat(2000), inputSchema, workspaceId: null };
  expect(pipe('PATCH /api/skills/:id', 'body', body).inputSchema).toBe(inputSchema);
});

test.each([
  [{}, ['skill.template']],
  [{ template: '', name: null }, ['skill.name']],
  [
    { template: '', slug: 'A', note: 'a'.repeat(2001), inputSchema: [], nmae: 'a' },
    ['skill.nmae', 'skill.slug', 'skill.inputSchema', 'skill.note'],
  ],
])('lists every fault of a nested shape (%#)', (skill, paths) => {
  const faults = faultsOf(() => pipe('POST /api/preview', 'body', { skill }));
  expect(faults).toEqual(paths.map((path) => expect.stringMatching(new RegExp(`^${path} (is|must) `))));
});

test.each([[[]], [[0]], [[1.5]], [[2 ** 53]], [['1']], [[[1]]], [1], [Array(1001).fill(1)]])(
  'gives a bad list one message (%#)',
  (versions) => {
    expect(faultsOf(() => pipe('POST /api/skills/:id/erase', 'body', { versions, reason: 'Why' }))).toEqual([
      'versions must be a list of 1 to 1000 version numbers',
    ]);
  },
);

test('converts the text of a URL to the types that the route declares', () => {
  const query = { limit: '05', deleted: 'false', q: '7' };
  expect(pipe('GET /api/skills', 'query', query)).toEqual({ limit: 5, deleted: false, q: '7' });
  expect(pipe('GET /api/skills/:id/versions/:n', 'param', '3', 'n')).toBe(3);
  expect(pipe('GET /api/skills/:id/versions/:n', 'param', '3', 'id')).toBe('3');
  expect(faultsOf(() => pipe('GET /api/skills', 'query', { limit: '1e2', deleted: '1' }))).toEqual([
    'limit must be a whole number from 1 to 1000',
    'deleted must be one of true, false',
  ]);
});

test.each(['body', 'query'])('gives no handler a %s that its route does not declare', (type) => {
  expect(() => pipe('GET /api/me', type, {})).toThrow(/declares no/);
});

test('checks a schema that class-validator has no decorator for', () => {
  const shape = Type.Object({ rows: Type.Array(Type.Object({ size: Type.Number() })) });
  expect(faultsOf(() => checked(shape, { rows: [{ size: 0.5 }] }))).toEqual([]);
  expect(faultsOf(() => checked(shape, { rows: [{ size: '1' }] }))).toEqual(['rows must be as /docs describes it']);
});
