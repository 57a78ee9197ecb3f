import { expect, test } from 'vitest';
import { as, expectOutcome, given, skill, workspace } from '../../../../test/support/scenario.js';
import type { NewEvent } from '../events.js';
import { ReservedSlugs } from '../names.js';
import { ONLY, row } from '../rows.js';
import { createCatalog, removeCatalog, skillsOfCatalog } from './catalogs.js';

const catalog = (catalogId: string): NewEvent => ({
  type: 'CatalogCreated',
  data: { catalogId, workspaceId: 'team', name: '', secret: { hash: 'hash' } },
});

const RESERVED = new ReservedSlugs(['taken'], []);

test.each([
  ['team', 0, [catalog('id')]],
  ['none', 0, 'not_found'],
  ['team', 999, [catalog('id')]],
  ['team', 1000, 'invalid_request'],
])('createCatalog: for the workspace %s, beside %i others', (workspaceId, length, expected) => {
  const org = given(...Array.from({ length }, (_, index) => catalog(String(index))));
  expectOutcome(() => createCatalog(as('admin', org), { id: 'id', hash: 'hash' }, { workspaceId }), expected);
});

test.each([
  ['id', [{ type: 'CatalogRemoved', data: { catalogId: 'id' } }]],
  ['other', 'not_found'],
])('removeCatalog: %s', (id, expected) => {
  expectOutcome(() => removeCatalog(as('admin', given(catalog('id'))), id), expected);
});

test('a catalog has what a viewer can call, and nothing personal', () => {
  const org = given(
    catalog('id'),
    workspace('other'),
    skill('followed', { origin: 'marketplace' }),
    skill('shadowed', { slug: 'same' }),
    skill('shadowing', { slug: 'same', workspaceId: 'team' }),
    skill('wider', { slug: 'off' }),
    skill('disabled', { slug: 'off', workspaceId: 'team', enabled: false }),
    skill('personal', { ownerId: 'someone' }),
    skill('elsewhere', { workspaceId: 'other' }),
    skill('taken'),
  );
  const ids = skillsOfCatalog(org, 'id', RESERVED)
    .all()
    .map(({ id }) => id);
  expect(ids.sort()).toEqual(['followed', 'shadowing', 'wider']);
});

test("a halted org's catalog serves nothing, since its end may be unread", () => {
  const org = given(catalog('id'));
  org.apply([row('status', ONLY, { halt: 'broken', reason: 'a gap' })]);
  expectOutcome(() => skillsOfCatalog(org, 'id', RESERVED).all(), 'journal_broken');
});
