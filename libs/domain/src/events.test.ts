import { hash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { CONTENT_FIELDS } from './content.js';
import { EVENT_SCHEMAS, VersionText } from './events.js';
import { ROWS_VERSION } from './rows.js';

const FOLDER = fileURLToPath(new URL('../../../schemas/events/', import.meta.url));

/** The paths at which a schema differs from a released one, other than by new optional fields and descriptions. */
function breakingChanges(released, current, path = ''): string[] {
  if (typeof released !== 'object' || typeof current !== 'object') return released === current ? [] : [path];
  const listsFields = path.endsWith('/properties');
  const keys = listsFields
    ? Object.keys(released)
    : Object.keys({ ...released, ...current }).filter((key) => key !== 'description');
  return keys.flatMap((key) => breakingChanges(released[key], current[key], `${path}/${key}`));
}

// After adding a type or an optional field, write its file with `npx vitest run libs/domain/src/events.test.ts --update`.
// That cannot record a breaking change, because the first assertion fails before the file is written.
it.each(Object.entries(EVENT_SCHEMAS))('keeps the released schema of %s', async (type, { data, text }) => {
  const schema = {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    title: type,
    description: `The data of a ${type} event${text ? '. Its body line is described under $defs/body' : ''}.`,
    ...data,
    ...(text && { $defs: { body: text } }),
  };
  const [file, current] = [`${FOLDER}${type}.json`, `${JSON.stringify(schema, null, 2)}\n`];
  const released = existsSync(file) ? readFileSync(file, 'utf8') : current;
  expect(breakingChanges(JSON.parse(released), JSON.parse(current)), 'Add a new type instead').toEqual([]);
  await expect(current).toMatchFileSnapshot(file);
});

it('keeps every released type', () => {
  const released = readdirSync(FOLDER).map((name) => name.replace('.json', ''));
  expect(Object.keys(EVENT_SCHEMAS)).toEqual(expect.arrayContaining(released));
});

/** A digest of all types and their data, by the `ROWS_VERSION` that first read them. */
const DIGESTS = new Map([
  [2, '7baaabbd'],
  [3, '242b3fbc'],
  [4, '5cfaf208'],
  [5, 'c269829c'],
]);

// A checkpoint from before a type or a field of `data` was known lacks its effects, and must not be used.
it('raises ROWS_VERSION with each new type or field of data', () => {
  const schemas = Object.entries(EVENT_SCHEMAS).map(([type, { data }]) => [type, data]);
  const text = JSON.stringify(schemas, (key, value) => (key === 'description' && !value?.type ? undefined : value));
  const [, expected] = [...DIGESTS].findLast(([version]) => version <= ROWS_VERSION);
  expect(hash('sha256', text).slice(0, 8), 'Raise ROWS_VERSION, and add its digest to DIGESTS').toBe(expected);
});

it('stores every content field of the API', () => {
  expect(Object.keys(VersionText.properties).sort()).toEqual([...CONTENT_FIELDS, 'note', 'deprecated'].sort());
});

describe('a change to a released schema', () => {
  const [text, roles] = [{ type: 'string' }, [{ const: 'admin' }, { const: 'member' }]];
  const properties = { description: text, role: { anyOf: roles } };
  const released = { type: 'object', required: ['role'], properties };

  it.each([
    ['a new optional field', { properties: { ...properties, added: text } }, []],
    ['a new description', { description: 'Clearer' }, []],
    ['a new required field', { required: ['role', 'added'] }, ['/required/1']],
    ['a field made optional', { required: [] }, ['/required/0']],
    ['a removed field', { properties: { role: properties.role } }, ['/properties/description']],
    ['a new limit', { properties: { ...properties, description: { ...text, maxLength: 9 } } }, [/maxLength/]],
    ['a new choice', { properties: { ...properties, role: { anyOf: [...roles, { const: 'x' }] } } }, [/anyOf\/2/]],
  ])('is judged rightly if it is %s', (_, change, paths) => {
    expect(breakingChanges(released, { ...released, ...change })).toEqual(
      paths.map((path) => expect.stringMatching(path)),
    );
  });
});
