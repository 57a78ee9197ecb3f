import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { CommitDraft, parseRecord } from '#journal';
import { openSqliteLog } from '#log';
import { createLogger } from '#telemetry';
import { History } from './history.js';
import { repair } from './repair.js';
import { TextFile } from './text-file.js';

/** The commit that makes event `seq` of an org, for the command `c<seq>`. */
function commitOf(seq: number, text?: object) {
  const draft = new CommitDraft(
    'acme',
    { n: seq - 1, seq: seq - 1, hash: null, time: '' },
    'id',
    '2026-03-01T00:00:00.000Z',
  );
  const event = { type: 'Any', commandId: `c${seq}`, request: 'r', actor: 'a', via: 'oidc', data: {}, text };
  draft.add(draft.place([event], () => 'salt'));
  return draft.encode();
}

it('keeps only the newest commits in memory on a full disk, and reads the others again when there is room', async () => {
  const dir = mkdtempSync(join(tmpdir(), 'skillog-history-'));
  const log = openSqliteLog(dir);
  const history = new History(join(dir, 'history.db'), createLogger('silent'));
  onTestFinished(async () => {
    history.close();
    await log.close();
    rmSync(dir, { recursive: true });
  });
  async function append(value: string, isAccepted = true) {
    const offset = log.endOffset('journal', 0) as number;
    await log.append('journal', 0, [{ key: 'k', value }]);
    if (isAccepted) history.add(parseRecord(value), 0, offset);
    history.flushUnlessFull();
  }
  const seqsOf = (command: string) => history.eventsOfCommand(command).map(({ event }) => event.seq);
  const { signal } = new AbortController();

  await append(commitOf(1));
  const full = vi.spyOn(TextFile.prototype, 'append').mockImplementation(() => {
    throw new Error('No space left');
  });
  await append(commitOf(2));
  await append(commitOf(2), false);
  for (let seq = 3; seq <= 9; seq++) await append(commitOf(seq, { text: 'x'.repeat(3_000_000) }));
  await append(commitOf(10));
  await repair(history, log, signal);

  expect([history.isBehind, history.backlog.size]).toEqual([true, 6]);
  expect(['c1', 'c10', 'new'].map(seqsOf)).toEqual([[1], [10], []]);
  for (const command of ['c2', 'c9']) expect(() => seqsOf(command)).toThrow(/full/);

  full.mockRestore();
  expect(() => [...history.events('')]).toThrow(/full/);
  await repair(history, log, signal);
  expect([history.isBehind, seqsOf('c2')]).toEqual([false, [2]]);
  const stored = [...history.events('ORDER BY seq')];
  expect(stored.map(({ event }) => event.seq)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
  expect(stored.filter(({ bodyLine }) => bodyLine?.length > 3_000_000)).toHaveLength(7);
});
