import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { EVENT_SCHEMAS } from './events.js';
import { JournalFold } from './fold.js';
import { ROWS_VERSION } from './rows.js';

/** For each `ROWS_VERSION`, a digest of the event types and of the rows that a stored journal gives. */
const DIGESTS = { 2: '3542745de300' };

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
