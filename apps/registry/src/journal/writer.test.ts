import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { Refusal } from '#api';
import { Capacity } from '#domain';
import { parseRecord } from '#journal';
import { Timeouts } from '#limits';
import { AppendRefused, DiskFull, Journal, openSqliteLog } from '#log';
import { runnerOn } from '../../../../test/support/runner.js';
import { History } from '../history/history.js';
import { Replica } from './replica.js';
import { WriteLimit } from './write-limit.js';
import { Writer } from './writer.js';

let dir, log;
const stops = [];
beforeEach(() => {
  dir = mkdtempSync(join(tmpdir(), 'skillog-writer-'));
  log = openSqliteLog(dir);
});
afterEach(async () => {
  vi.useRealTimers();
  for (const stop of stops.splice(0)) await stop();
  await log.close();
  rmSync(dir, { recursive: true });
});

/** A registry on the shared log. Each entry of `script` takes over one send, and is given the real one and its share. */
async function registry() {
  await Journal.open(log);
  const script = [];
  const sent = [];
  const append = (...args) => {
    sent.push(parseRecord(args[2][0].value));
    const send = () => log.append(...args);
    return (script.shift() ?? send)(send, args[3]);
  };
  const journal = await Journal.open({
    partitions: 1,
    append,
    read: log.read.bind(log),
    endOffset: log.endOffset.bind(log),
  });
  const path = mkdtempSync(join(dir, 'registry-'));
  const { runner, logger, telemetry, run: start } = runnerOn(journal, path);
  const history = new History(runner, journal, { stopping: new AbortController().signal }, logger, telemetry, { path });
  stops.push(() => runner.close().then(() => history.onApplicationShutdown()));
  const limit = new WriteLimit(true);
  const replica = new Replica(runner, journal, history, limit, telemetry, new Timeouts());
  const writer = new Writer(journal, replica, history, new Capacity(256), limit, logger, telemetry, new Timeouts());
  await start(history, replica);

  const members = async () => (await replica.current('acme')).all('members').map(({ userId }) => userId);
  async function run(command) {
    await replica.current('acme');
    return writer.execute(command).then(
      ({ result }) => result,
      (error) => error.code ?? error,
    );
  }
  return { script, sent, members, run, limit };
}

/** Adds a member unless there is one of that name, or one named as `unless`, who stands for a revocation. */
const add = (userId, { unless = '', retryable = undefined } = {}) => ({
  org: 'acme',
  retryable,
  authorize(org) {
    if (org.get('members', unless)) throw new Refusal('unauthenticated', '');
    const decide = () => {
      if (org.get('members', userId)) throw new Refusal('already_exists', '');
      return [{ type: 'MemberSet', data: { userId, role: 'member' } }];
    };
    return { actor: 'a', via: 'system', decide, answer: ([event]) => event.seq };
  },
});

/** A member's command with these events. */
const emit = (events, retryable = undefined) => ({
  org: 'acme',
  retryable,
  needsCapacity: true,
  authorize: () => ({ actor: 'a', via: 'oidc', decide: () => events, answer: () => 'done' }),
});
const removal = (userId) => emit([{ type: 'MemberRemoved', data: { userId } }]);

/** A send that goes out only after `before`. */
const heldFor = (before) => async (send) => {
  await before();
  await send();
};

describe('writing without a leader', () => {
  it('puts commands that arrive together into one commit, each deciding on those before it', async () => {
    const { run, sent } = await registry();
    expect(await Promise.all([add('a'), add('a'), add('b')].map(run))).toEqual([1, 'already_exists', 2]);
    expect(sent.map(({ commit }) => commit.events.length)).toEqual([2]);
  });

  it('decides again after a lost race', async () => {
    const [slow, fast] = [await registry(), await registry()];
    slow.script.push(heldFor(() => fast.run(add('a'))));
    expect(await Promise.all([add('a'), add('b')].map(slow.run))).toEqual(['already_exists', 2]);
    expect(await fast.members()).toEqual(['a', 'b']);
  });

  it('checks the key again in each decision', async () => {
    const [slow, fast] = [await registry(), await registry()];
    slow.script.push(heldFor(() => fast.run(add('revocation'))));
    expect(await slow.run(add('a', { unless: 'revocation' }))).toBe('unauthenticated');
  });

  it('holds back a refusal that rests on a command which then loses', async () => {
    const [slow, fast] = [await registry(), await registry()];
    slow.script.push(heldFor(() => fast.run(add('revocation'))));
    const answers = await Promise.all([add('a', { unless: 'revocation' }), add('a')].map(slow.run));
    expect(answers).toEqual(['unauthenticated', 2]);
  });

  it('shows readers nothing of a commit that is still in flight', async () => {
    const { run, script, members } = await registry();
    let seen;
    script.push(heldFor(async () => (seen = await members())));
    await run(add('a'));
    expect(seen).toEqual([]);
  });

  it('applies a command once when a failed send lands after its repeat', async () => {
    const { run, script, sent, members } = await registry();
    let lateSend;
    script.push((send) => ((lateSend = send), Promise.reject(new Error('timed out'))));
    expect(await run(add('a'))).toBe(1);
    await lateSend();
    expect(await run(add('b'))).toBe(2);
    expect(await members()).toEqual(['a', 'b']);
    expect(sent[0].line).toBe(sent[1].line);
  });

  it('answers from the journal when the acknowledgement is lost', async () => {
    const { run, script } = await registry();
    script.push((send) => send().then(() => new Promise(() => undefined)));
    expect(await run(add('a'))).toBe(1);
  });

  it('says that nothing changed when the log refuses, and works again afterwards', async () => {
    const { run, script } = await registry();
    script.push(() => Promise.reject(new AppendRefused('full')));
    expect([await run(add('a')), await run(add('a'))]).toEqual(['unavailable', 1]);
  });

  it("says at the deadline that the outcome is unknown, and gives a retry the late commit's result", async () => {
    const [first, second] = [await registry(), await registry()];
    const retryable = { commandId: 'id', request: 'digest' };
    vi.useFakeTimers({ toFake: ['setTimeout'] });
    let lateSend;
    first.script.push((send) => ((lateSend = send), vi.advanceTimersByTimeAsync(10_000)));
    expect(await first.run(add('a', { retryable }))).toBe('outcome_unknown');
    vi.useRealTimers();

    second.script.push(heldFor(lateSend));
    expect(await second.run(add('a', { retryable }))).toBe(1);
    expect(await second.run(add('b', { retryable: { ...retryable, request: 'other' } }))).toBe('idempotency_mismatch');
    expect(await first.members()).toEqual(['a']);
  });

  it('gives up after a bounded number of lost races', async () => {
    const [slow, fast] = [await registry(), await registry()];
    slow.script.push(...Array.from({ length: 60 }, (_, i) => heldFor(() => fast.run(add(`rival-${i}`)))));
    expect(await slow.run(add('a'))).toBe('unavailable');
    expect(await fast.members()).toHaveLength(50);
  });

  it('writes no event that a reader could not read', async () => {
    const { run, sent } = await registry();
    expect(await run(add(5))).toBeInstanceOf(Error);
    expect(sent).toEqual([]);
  });

  it('refuses a command whose org breaks under it', async () => {
    const { run, script } = await registry();
    const value = '{"format":1,"org":"acme","n":7,"prev":"0","id":"x","events":[]}\n';
    script.push(heldFor(() => log.append('journal', 0, [{ key: 'k', value }])));
    expect(await run(add('a'))).toBe('journal_broken');
  });
});

it('takes the revocations out of a commit that a full disk refused', async () => {
  const { run, script, members } = await registry();
  await Promise.all([add('b'), add('c')].map(run));
  script.push(...Array(9).fill((send, share) => (share > 0 ? send() : Promise.reject(new DiskFull()))));
  const answers = await Promise.all([add('d'), removal('b'), add('e'), removal('c'), add('f')].map(run));
  expect(answers).toEqual(['unavailable', 'done', 'unavailable', 'done', 'unavailable']);
  expect(await members()).toEqual([]);
});

describe('the write limit', () => {
  const KIB = 1024;
  const write = (kib, retryable = undefined) =>
    emit([{ type: 'WorkspaceSet', data: { workspaceId: 'w', name: 'x'.repeat(kib * KIB) } }], retryable);

  /** A registry at which the user has 250 KiB left. The clock stands still. */
  async function nearLimit() {
    vi.useFakeTimers({ toFake: ['Date'] });
    const instance = await registry();
    const commit = { org: 'acme', events: [{ actor: 'a', time: new Date().toISOString() }] };
    instance.limit.count({ commit, line: 'x'.repeat((128 * KIB - 250) * KIB), bodies: new Map() });
    return instance;
  }

  it('counts the commands of one commit together, and lets a removal through', async () => {
    const { run } = await nearLimit();
    expect(await Promise.all([write(100), write(100), write(100)].map(run))).toEqual(['done', 'done', 'rate_limited']);
    expect(await run(removal('x'.repeat(100 * KIB)))).toBe('done');
    expect(await run(write(0))).toBe('rate_limited');
  });

  it('counts nothing for a lost race, a refused send or a replay', async () => {
    const [slow, fast] = [await nearLimit(), await registry()];
    const retryable = { commandId: 'id', request: 'digest' };
    slow.script.push(
      () => Promise.reject(new DiskFull()),
      heldFor(() => fast.run(add('b'))),
    );
    const answers = [];
    for (const each of [write(100), write(100, retryable), write(100, retryable), write(100), write(100)]) {
      answers.push(await slow.run(each));
    }
    expect(answers).toEqual(['unavailable', 'done', 'done', 'done', 'rate_limited']);
    expect(await slow.run(write(100, retryable))).toBe('done');
  });

  it('counts what the user wrote through another instance', async () => {
    const [first, second] = [await nearLimit(), await registry()];
    await second.run(write(200));
    expect(await first.run(write(100))).toBe('rate_limited');
  });
});
