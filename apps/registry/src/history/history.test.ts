import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { CommitDraft, hashLine, parseRecord } from '#journal';
import { Journal, openSqliteLog } from '#log';
import { copiesIn, HARMS } from '../../../../test/support/checkpoints.js';
import { until } from '../../../../test/support/log-contract.js';
import { runnerOn } from '../../../../test/support/runner.js';
import { keyOf } from './event-table.js';
import { History } from './history.js';
import { IndexFile } from './index-file.js';
import { OrgHistory } from './org-history.js';

let dir: string, data: string, journal: Journal, head;
beforeEach(async () => {
  [dir, data] = [1, 2].map(() => mkdtempSync(join(tmpdir(), 'skillog-history-')));
  const log = openSqliteLog(dir);
  // Without its file the embedded log looks like Kafka, for which history copies the records.
  journal = await Journal.open(Object.assign(log, { journalFile: undefined, isDiskFull: undefined }));
  head = { n: 0, seq: 0, hash: null, time: '' };
  return async () => {
    await log.close();
    for (const folder of [dir, data]) rmSync(folder, { recursive: true });
  };
});

/** The org's next commit, of one event for the command `c<seq>`. */
function nextCommit(text?: object, eventData = {}, type = 'Any') {
  const draft = new CommitDraft('acme', head, 'id', '2026-03-01T00:00:00.000Z');
  const event = { type, commandId: `c${head.seq + 1}`, request: 'r', actor: 'a', data: eventData, text };
  draft.add(draft.place([event], () => 'salt'));
  const value = draft.encode();
  head = { n: draft.n, seq: draft.seq, hash: parseRecord(value).hash, time: draft.time };
  return value;
}

const append = (...values: string[]) =>
  journal.log.append(
    'journal',
    0,
    values.map((value) => ({ key: 'k', value })),
  );

async function start() {
  const { runner, logger, telemetry, run } = runnerOn(journal, data);
  const history = new History(runner, journal, { stopping: new AbortController().signal }, logger, telemetry, {
    path: data,
  });
  const stop = () => runner.close().then(() => history.onApplicationShutdown());
  onTestFinished(stop);
  await run(history);
  const texts = () =>
    Array.from(history.events('ORDER BY seq'), ({ bodyLine }) => bodyLine && JSON.parse(bodyLine).text);
  const seqsOf = (command: string) => history.eventsOfCommand(command).map(({ event }) => event.seq);
  return { history, telemetry, texts, seqsOf, stop, catchUp: () => runner.barrierOf('registry').pass(0, 30_000) };
}

const limitFileSize = (bytes: string) => spawnSync('prlimit', [`--pid=${process.pid}`, `--fsize=${bytes}:`]);

it.runIf(limitFileSize('unlimited').status === 0)(
  'keeps only the newest records in memory on a full disk, and reads the others again when there is room',
  async () => {
    await append(nextCommit());
    const { history, telemetry, texts, seqsOf, stop } = await start();
    const second = nextCommit();
    const values = [second, second, ...Array.from({ length: 7 }, () => nextCommit({ text: 'x'.repeat(3_000_000) }))];
    await append(...values, nextCommit());
    // The journal has taken them, but history has not, since its reader runs in a later turn.
    limitFileSize('4096');
    onTestFinished(() => void limitFileSize('unlimited'));
    await until(() => expect(seqsOf('c10')).toEqual([10]));
    await expect(history.snapshot()).rejects.toThrow();

    expect(telemetry.isDiskFull).toBe(true);
    expect(['c1', 'c9', 'c10', 'new'].map(seqsOf)).toEqual([[1], [9], [10], []]);
    for (const ask of [() => seqsOf('c3'), texts]) expect(ask).toThrow(/full/);

    limitFileSize('unlimited');
    await until(() => expect(telemetry.isDiskFull).toBe(false));
    const lengths = [undefined, undefined, ...Array(7).fill(3_000_000), undefined];
    expect(texts().map((text) => text?.length)).toEqual(lengths);
    await stop();
    expect((await start()).texts().map((text) => text?.length)).toEqual(lengths);
  },
);

it.runIf(limitFileSize('unlimited').status === 0)('keeps the rows of a commit that the disk refuses', async () => {
  const path = join(data, 'index.db');
  let index = IndexFile.create(path, 'CREATE TABLE file.numbers (n)');
  onTestFinished(() => (limitFileSize('unlimited'), index.close()));
  // The first refused commit also loses the table, and the second only rows.
  for (const n of [1, 2]) {
    index.insert('numbers', Array(4000).fill([n]));
    limitFileSize(String(statSync(path).size + 4096));
    await expect(index.snapshot(true)).rejects.toThrow();
    expect(index.isIntact).toBe(true);
    expect([index.isUnsaved, index.query('SELECT count(*) AS n FROM numbers', [])]).toEqual([true, [{ n: 4000 * n }]]);
    limitFileSize('unlimited');
    const snapshot = await index.snapshot(false);
    index.close();
    index = await IndexFile.open(path, snapshot);
  }
  expect(index.query('SELECT sum(n) AS n FROM numbers', [])).toEqual([{ n: 12_000 }]);

  // Below this limit only the start of the file can be written, and SQLite cannot put it back.
  index.insert('numbers', Array(4000).fill([3]));
  limitFileSize('4096');
  await expect(index.snapshot(true)).rejects.toThrow();
  expect(index.isIntact).toBe(false);
});

it('keeps text in any script, and removes erased text from its copies when it stops', async () => {
  const first = nextCommit({ text: 'Zebra' });
  await append(
    first,
    nextCommit({ text: 'città 😀' }),
    nextCommit(undefined, { erases: [hashLine(first.split('\n')[1])] }),
  );
  const { texts, stop } = await start();
  expect([texts(), copiesIn(data, 'Zebra')]).toEqual([[undefined, 'città 😀', undefined], 1]);
  await stop();
  expect(copiesIn(data, 'Zebra')).toBe(0);
  expect((await start()).texts()).toEqual([undefined, 'città 😀', undefined]);
});

it('shows no copy that is damaged too far back for a start to check, and makes it again', async () => {
  const written = Array.from({ length: 7 }, (_, i) => String(i).repeat(3_000_000));
  await append(...written.map((text) => nextCommit({ text })));
  await (await start()).stop();
  HARMS.flipped(join(data, 'history.records'), 0.05);

  const reset = vi.spyOn(History.prototype, 'reset');
  onTestFinished(() => reset.mockRestore());
  const { texts, catchUp } = await start();
  expect(reset).not.toHaveBeenCalled();
  expect(texts).toThrow(/rebuilding/);
  expect(await catchUp()).toBe(true);
  expect(texts().join() === written.join()).toBe(true);
});

it('makes its copies again when their file is deleted under it', async () => {
  await append(nextCommit({ text: 'Zebra' }));
  const { history, texts, catchUp } = await start();
  rmSync(join(data, 'history.records'));
  history.checkFiles();
  expect(await catchUp()).toBe(true);
  expect([texts(), copiesIn(data, 'Zebra')]).toEqual([['Zebra'], 1]);
});

it('tells apart two skills that share a key in the index, and the same id in another org', async () => {
  const ids = ['plumless', 'buckeroo'];
  expect(keyOf(ids[0])).toBe(keyOf(ids[1]));
  const placed = { slug: 'a', origin: 'custom', label: 'live', version: 1, ownerId: null, workspaceId: null };
  await append(...ids.map((skillId) => nextCommit(undefined, { ...placed, skillId }, 'LabelRemoved')));
  const { history } = await start();
  const seqsOf = (org, skillId) =>
    Array.from(new OrgHistory(history, org).search({ after: 0, limit: 9, skillId }), ({ event }) => event.seq);
  expect([seqsOf('acme', ids[0]), seqsOf('acme', ids[1]), seqsOf('other', ids[0])]).toEqual([[1], [2], []]);
  expect(new OrgHistory(history, 'acme').latestShared(0, 9).map(({ skill }) => skill)).toEqual(ids);
});

it('leaves its index file alone until many rows are new, so that an earlier checkpoint still fits', async () => {
  await append(nextCommit());
  await (await start()).stop();
  const fileOf = () => readFileSync(join(data, 'history.db'));
  const stopped = fileOf();
  const { history, catchUp } = await start();
  await append(nextCommit({ text: 'Zebra' }));
  await catchUp();
  const entries = await history.snapshot();
  expect(fileOf().equals(stopped)).toBe(true);

  // This is what a start after a crash does.
  history.onApplicationShutdown();
  await history.restore(entries);
  expect(history.eventsOfCommand('c2').map(({ bodyLine }) => JSON.parse(bodyLine).text)).toEqual(['Zebra']);

  await append(...Array.from({ length: 5000 }, () => nextCommit()));
  await catchUp();
  expect((await history.snapshot())[0].rows.pending).toEqual([]);
  expect(fileOf().equals(stopped)).toBe(false);
});
