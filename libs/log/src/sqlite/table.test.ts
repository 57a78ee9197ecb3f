import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { AppendRefused } from '../port.js';
import { openJournal } from './layout.js';
import { Table } from './table.js';

it('refuses an append when SQLite reports a full disk, and takes it once there is room', () => {
  const dir = mkdtempSync(join(tmpdir(), 'skillog-table-'));
  const file = openJournal(join(dir, 'journal.db'));
  onTestFinished(() => {
    file.close();
    rmSync(dir, { recursive: true });
  });
  const table = new Table(file, dir);
  const records = ['a', 'x'.repeat(100_000)].map((value) => ({ key: 'key', value }));

  file.db.exec('PRAGMA file.max_page_count = 5');
  expect(() => table.append(records)).toThrow(AppendRefused);
  expect(table.end).toBe(0);
  file.db.exec('PRAGMA file.max_page_count = 1000');
  table.append(records);
  expect(table.valuesFrom(0)).toEqual(records.map(({ value }) => value));
});
