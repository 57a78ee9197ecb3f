import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { EVENT_SCHEMAS } from './events.js';
import { JournalFold } from './fold.js';
import { OrgState } from './org-state.js';
import { labelKey, row, ROWS_VERSION } from './rows.js';

/** For each `ROWS_VERSION`, a digest of the event types and of the rows that a stored journal gives. */
const DIGESTS = { 2: '3542745de300', 3: '3a3357918b78', 4: 'd99f8d0a080d', 5: '4a36611b893e' };

it('has a new ROWS_VERSION whenever the same journal can give other rows', () => {
  const journal = readFileSync(new URL('../../../test/stored/format-1/journal.jsonl', import.meta.url), 'utf8');
  const fold = new JournalFold(1);
  const rows = journal.split(/^(?=\{"format")/m).flatMap((value) => fold.apply(0, value).rows ?? []);
  const shapes = Object.entries(EVENT_SCHEMAS).map(([type, { data, text }]) => [type, data, text]);
  const digest = hash(
    'sha256',
    JSON.stringify([shapes, rows], (key, value) => (key === 'description' && typeof value === 'string' ? '' : value)),
  );
  expect(digest.slice(0, 12), 'Raise ROWS_VERSION, and add its digest to this file').toBe(DIGESTS[ROWS_VERSION]);
});

it('gives a state that is made from its rows the same order of spellings and labels', () => {
  const personal = (id, ownerId) => row('skills', id, ownerId && { id, slug: id, ownerId, workspaceId: null });
  const label = (name, version) => row('labels', labelKey('s', name), { skillId: 's', label: name, version });
  const [replayed, restored] = [new OrgState('acme'), new OrgState('acme')];
  replayed.apply([personal('x', 'Ana@x.com'), personal('y', 'ANA@x.com'), personal('z', 'Ana@x.com')]);
  replayed.apply([personal('x', null), label('live', 1), label('beta', 1), label('live', 2)]);
  restored.apply(replayed.rows());
  const orders = (org: OrgState) => [org.spellingsOf('ana@x.com'), [...org.labelsOf('s').keys()]];
  expect(orders(restored)).toEqual(orders(replayed));
});
