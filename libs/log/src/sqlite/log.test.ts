import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { change, collect, logContract, records, sideOf, until } from '../../../../test/support/log-contract.js';
import { AppendRefused, DiskFull, LogUnfit } from '../port.js';
import { SqliteFile } from './file.js';
import { requireJournal } from './layout.js';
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

describe('the contract', () => logContract(() => () => openSqliteLog(dir), ['journal', 'model']));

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
  await log.append('journal', 0, records(...Array(240).fill('a')));
  const order: unknown[] = [];
  log.read('journal', {
    from: [0],
    onBatch({ values }) {
      order.push(values.length);
      setImmediate(() => order.push('other'));
    },
    onFailure() {},
  });
  await until(() => expect(order).toEqual([100, 'other', 100, 'other', 40, 'other']));
});

it('keeps its files from other users, and leaves the whole journal in one file', async () => {
  const log = open();
  await log.append('journal', 0, records('a'));
  expect(statSync(dir).mode & 0o777).toBe(0o700);
  expect(readdirSync(dir).map((name) => statSync(join(dir, name)).mode & 0o777)).toEqual(Array(4).fill(0o600));
  await log.close();
  expect(readdirSync(dir)).toEqual(['journal.db', 'reserve']);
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

it('starts with the whole journal and an empty model', async () => {
  await fill();
  const log = open();
  expect([log.endOffset('journal', 0), log.endOffset('model', 0)]).toEqual([50, 0]);
});

it('drops the model records that have been read once it holds many, and no others', async () => {
  const log = open();
  const values = Array.from({ length: 8 }, (_, i) => String(i).repeat(400_000));
  await log.append('model', 0, records(...values.slice(0, 4)));
  const seen = collect(log, 'model');
  await seen.first(4);
  await log.append('model', 0, records(...values.slice(4), '8'));
  expect((await seen.first(9)).map((value) => value[0]).join('')).toBe('012345678');

  const failure = await new Promise((onFailure) => log.read('model', { from: [0], onBatch() {}, onFailure }));
  expect(failure).toBeInstanceOf(LogUnfit);
});

it('leaves no trace of a value that it has replaced, wherever SQLite had put it', async () => {
  const log = open();
  // The first page is copied when it fills up, and a long value spills into further pages.
  const values = ['Zebra', ...Array(40).fill('x'.repeat(1000)), 'Zebra'.repeat(5000), 'last'];
  for (const value of values) await log.append('journal', 0, records(value));
  const onRebuild = vi.fn();
  for (const offsets of [[0, 41], []])
    log.journalFile.rewrite(
      offsets.map((offset) => [offset, 'Horse']),
      onRebuild,
    );
  expect(onRebuild).toHaveBeenCalledOnce();
  await log.append('journal', 0, records('later'));
  expect([0, 41, 42, 43].map(log.journalFile.valueAt)).toEqual(['Horse', 'Horse', 'last', 'later']);
  await log.close();
  expect(readdirSync(dir).filter((name) => readFileSync(join(dir, name)).includes('Zebra'))).toEqual([]);
  expect(open().endOffset('journal', 0)).toBe(44);
});

it('notices a missing record when it reads a journal that is too large to check at the start', async () => {
  const log = open();
  await log.append('journal', 0, records('a', 'b', 'c', ...Array(17).fill('x'.repeat(4_000_000))));
  await log.close();
  alter('DELETE FROM journal WHERE position = 1');
  const seen = collect(open(), 'journal');
  await until(() => expect(String(seen.failures)).toMatch(/damaged \(records are missing\)/));
  expect(seen.values).toEqual([[]]);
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

describe('a folder without a journal', () => {
  function check(...names: string[]) {
    const folder = mkdtempSync(join(root, 'left-'));
    for (const name of names) writeFileSync(join(folder, name), '');
    return () => requireJournal(folder, ['keys']);
  }

  it.each(['keys', 'journal.db-wal', 'journal.db-shm', 'log-cache.db', 'reserve'])('is refused for its %s', (name) => {
    expect(check(name)).toThrow(new RegExp(`journal.db is missing.*${name}.*To start afresh`));
    expect(check(name, 'journal.db')).not.toThrow();
  });

  it.each([
    ['an empty one', []],
    ['one whose first start crashed', ['lock', 'journal.db.new', 'journal.db.new-journal']],
    ['the cache of a registry on Kafka', ['lock', 'history.db']],
  ])('is new if it is %s', (_, names) => expect(check(...names)).not.toThrow());
});

it('acknowledges no append once the journal has been deleted under it', async () => {
  const log = open();
  rmSync(dir, { recursive: true });
  expect(log.isDiskFull()).toBe(false);
  await expect(log.append('journal', 0, records('a'), 1)).rejects.toThrow(/journal.db was deleted/);
});

describe('a copy of journal.db alone', () => {
  /** Another process copies it, since closing the file here would drop this process's locks on it. */
  function recordsInCopy() {
    const copy = join(mkdtempSync(join(root, 'copy-')), 'journal.db');
    execFileSync('cp', [journalPath, copy]);
    const file = new SqliteFile(copy);
    const count = file.value('SELECT count(*) FROM journal');
    file.close();
    return count;
  }

  beforeEach(() => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    return () => vi.useRealTimers();
  });

  it('lags by a second at most, under steady writes and after the last', async () => {
    const log = open();
    for (let written = 1; written <= 12; written++) {
      await log.append('journal', 0, records('a'));
      vi.advanceTimersByTime(200);
      expect(recordsInCopy()).toBeGreaterThan(written - 5);
    }
    vi.advanceTimersByTime(800);
    expect(recordsInCopy()).toBe(12);
  });

  it('is whole as soon as the folder of a killed process has been opened', async () => {
    await open().append('journal', 0, records('a', 'b'));
    const killed = join(mkdtempSync(join(root, 'killed-')), 'data');
    execFileSync('cp', ['-R', dir, killed]);
    [dir, journalPath] = [killed, join(killed, 'journal.db')];
    expect(recordsInCopy()).toBe(0);
    open();
    expect(recordsInCopy()).toBe(2);
  });

  it('catches up once a reader has let go, and neither disturbs the other', async () => {
    const log = open();
    await log.append('journal', 0, records('a'));
    const reader = new SqliteFile(journalPath, 0, 'read');
    reader.db.exec('BEGIN');
    expect(reader.value('SELECT count(*) FROM journal')).toBe(1);
    await log.append('journal', 0, records('b'));
    vi.advanceTimersByTime(3000);
    await log.append('journal', 0, records('c'));
    vi.advanceTimersByTime(1000);
    expect(reader.value('SELECT count(*) FROM journal')).toBe(1);
    reader.close();
    vi.advanceTimersByTime(1000);
    expect(recordsInCopy()).toBe(3);
  });
});

const limitFileSize = (bytes: string) => spawnSync('prlimit', [`--pid=${process.pid}`, `--fsize=${bytes}:`]);

describe.runIf(limitFileSize('unlimited').status === 0).each([300_000, 3_000_000])(
  'with no room for %i bytes',
  (bytes) => {
    it('refuses an append to the journal, then works again', async () => {
      const log = open();
      await log.append('journal', 0, records('a'));
      limitFileSize('200000');
      const refused = log.append('journal', 0, records('lost', 'x'.repeat(bytes)));
      limitFileSize('unlimited');
      await expect(refused).rejects.toThrow(AppendRefused);
      await log.append('journal', 0, records('b'));
      expect(await collect(log, 'journal').first(2)).toEqual(['a', 'b']);
    });

    it('refuses a put in the side store whole, can still read it, and then works again', async () => {
      const { store, view } = sideOf(open());
      await store.put([change('a/1', 'kept')]);
      limitFileSize('200000');
      const large = Array.from({ length: bytes / 100_000 }, (_, n) => change(`a/${n}`, 'x'.repeat(100_000)));
      const refused = store.put(large).catch((error) => error);
      const later = store.follow('a/');
      await later.catchUp().finally(() => limitFileSize('unlimited'));
      expect(await refused).toBeInstanceOf(DiskFull);
      await store.put([change('a/2', 'new')]);
      for (const each of [view, later]) {
        await each.catchUp();
        expect([...each.values.values()]).toEqual(['kept', 'new']);
      }
    });

    it('still serves the model', async () => {
      const log = open();
      const values = ['a', 'x'.repeat(bytes), 'b'];
      limitFileSize('200000');
      const appends = values.map((value) => log.append('model', 0, records(value)));
      const refused = log.append('model', 0, records('\ud800'));
      limitFileSize('unlimited');
      await Promise.all([...appends, expect(refused).rejects.toThrow(AppendRefused)]);
      expect(await collect(log, 'model').first(3)).toEqual(values);
    });
  },
);

describe.runIf(limitFileSize('unlimited').status === 0)('on a full disk', () => {
  beforeEach(() => {
    limitFileSize('400000');
    return () => void limitFileSize('unlimited');
  });

  it('keeps a part of the reserve for each higher share', async () => {
    const log = open();
    async function appendUntilRefused(share: number) {
      const before = log.endOffset('journal', 0) as number;
      const appending = async () => {
        for (;;) await log.append('journal', 0, records('x'.repeat(3500)), share);
      };
      await expect(appending()).rejects.toThrow(DiskFull);
      return (log.endOffset('journal', 0) as number) - before;
    }
    expect(log.isDiskFull()).toBe(false);
    for (const share of [0, 0.5, 0.75, 1]) expect(await appendUntilRefused(share)).toBeGreaterThan(5);
    expect(log.isDiskFull()).toBe(true);

    limitFileSize('unlimited');
    expect(log.isDiskFull()).toBe(false);
    await log.append('journal', 0, records('a'));
  });
});
