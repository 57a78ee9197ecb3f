import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { collect, logContract, records, until } from '../../../../test/support/log-contract.js';
import { AppendRefused, LogUnfit } from '../port.js';
import { SqliteFile } from './file.js';
import { openSqliteLog } from './log.js';

const root = mkdtempSync(join(tmpdir(), 'skillog-log-'));
let dir: string;
let journalPath: string;

beforeEach(() => {
  dir = join(mkdtempSync(join(root, 'case-')), "it's data?");
  journalPath = join(dir, 'journal.db');
});
afterAll(() => rmSync(root, { recursive: true }));

function open() {
  const log = openSqliteLog(dir);
  onTestFinished(() => log.close());
  return log;
}

async function fill() {
  const log = open();
  await log.append('journal', 0, records(...Array(50).fill('x'.repeat(1000))));
  await log.append('model', 0, records('row'));
  await log.close();
}

function alter(sql: string) {
  const file = new SqliteFile(journalPath);
  file.db.exec(sql);
  file.close();
}

describe('the contract', () => logContract(() => () => openSqliteLog(dir)));

it('knows its end at once, and runs no handler inside an append', async () => {
  const log = open();
  const seen = collect(log, 'journal');
  const appended = log.append('journal', 0, records('a'));
  expect(log.endOffset('journal', 0)).toBe(1);
  expect(seen.values).toEqual([[]]);
  await appended;
  await seen.first(1);
});

it('lets other work run between the batches of a replay', async () => {
  const log = open();
  await log.append('journal', 0, records(...Array(1200).fill('a')));
  const order: unknown[] = [];
  log.read('journal', {
    from: [0],
    onBatch({ values }) {
      order.push(values.length);
      setImmediate(() => order.push('other'));
    },
    onFailure() {},
  });
  await until(() => expect(order).toEqual([500, 'other', 500, 'other', 200, 'other']));
});

it('keeps its files from other users, and leaves the whole journal in one file', async () => {
  const log = open();
  await log.append('journal', 0, records('a'));
  expect(statSync(dir).mode & 0o777).toBe(0o700);
  expect(readdirSync(dir).map((name) => statSync(join(dir, name)).mode & 0o777)).toEqual(Array(4).fill(0o600));
  await log.close();
  expect(readdirSync(dir)).toEqual(['journal.db', 'log-cache.db']);
});

it('stores a layout that another process can read while it runs', async () => {
  const log = open();
  await log.append('journal', 0, records('a'));
  const script = `
    const db = new (require('libsql'))(process.argv[1]);
    const rows = db.prepare('SELECT position, key, CAST(value AS TEXT) AS value FROM journal').all();
    console.log(JSON.stringify([...db.pragma('user_version'), ...db.pragma('journal_mode'), ...rows]));`;
  expect(JSON.parse(execFileSync(process.execPath, ['-e', script, journalPath], { encoding: 'utf8' }))).toEqual([
    { user_version: 1 },
    { journal_mode: 'wal' },
    { position: 0, key: 'key-0', value: 'a' },
  ]);
  await log.append('journal', 0, records('b'));
  expect(await collect(log, 'journal').first(2)).toEqual(['a', 'b']);
});

it.each([
  ['deleted', (path: string) => rmSync(path)],
  ['damaged', (path: string) => writeFileSync(path, 'rubbish'.repeat(1000))],
])('starts with the whole journal when the cache was %s', async (_, harm) => {
  await fill();
  harm(join(dir, 'log-cache.db'));
  const log = open();
  expect([log.endOffset('journal', 0), log.endOffset('model', 0)]).toEqual([50, 0]);
});

const rewrite = (change: (bytes: Buffer) => Buffer | string) => () =>
  writeFileSync(journalPath, change(readFileSync(journalPath)));

it.each([
  ['is of a newer layout', () => alter('PRAGMA file.user_version = 2'), /newer Skillog.*Upgrade/],
  ['is not SQLite', rewrite(() => 'rubbish'.repeat(1000)), /damaged.*restore a backup/],
  ['is empty', rewrite(() => ''), /damaged/],
  ['is cut short', rewrite((bytes) => bytes.subarray(0, 20_000)), /damaged/],
  ['has a page overwritten', rewrite((bytes) => bytes.fill(7, 4 * 4096, 5 * 4096)), /damaged/],
  ['lacks a record', () => alter('DELETE FROM journal WHERE position = 3'), /records are missing/],
  ['is another database', () => alter('DROP TABLE journal'), /holds no journal/],
])('refuses a journal that %s, and leaves it alone', async (_, harm, message) => {
  await fill();
  harm();
  const before = readFileSync(journalPath);
  expect(open).toThrow(LogUnfit);
  expect(open).toThrow(message);
  expect(readFileSync(journalPath).equals(before)).toBe(true);
});

it('does not start afresh over the write-ahead log of a missing journal', async () => {
  await fill();
  rmSync(journalPath);
  writeFileSync(`${journalPath}-wal`, 'commits');
  expect(open).toThrow(LogUnfit);
  expect(existsSync(`${journalPath}-wal`)).toBe(true);
});

const limitFileSize = (bytes: string) => spawnSync('prlimit', [`--pid=${process.pid}`, `--fsize=${bytes}:`]);

it.runIf(limitFileSize('unlimited').status === 0).each([
  ['journal', 300_000],
  ['journal', 3_000_000],
  ['model', 300_000],
  ['model', 3_000_000],
] as const)('refuses an append to %s of %i bytes when there is no room, then works again', async (topic, bytes) => {
  const log = open();
  await log.append(topic, 0, records('a'));
  limitFileSize('200000');
  const refused = log.append(topic, 0, records('lost', 'x'.repeat(bytes)));
  limitFileSize('unlimited');
  await expect(refused).rejects.toThrow(AppendRefused);
  await log.append(topic, 0, records('b'));
  expect(await collect(log, topic).first(2)).toEqual(['a', 'b']);
});
