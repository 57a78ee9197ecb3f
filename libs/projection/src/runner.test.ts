import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, it, vi } from 'vitest';
import { Journal, openSqliteLog } from '#log';
import { records, until } from '../../../test/support/log-contract.js';
import { runnerOn } from '../../../test/support/runner.js';
import { readCheckpoint } from './checkpoint-file.js';

let dir: string, journal: Journal;
beforeEach(async () => {
  dir = mkdtempSync(join(tmpdir(), 'skillog-runner-'));
  journal = await Journal.open(openSqliteLog(dir));
  return async () => {
    await journal.log.close();
    rmSync(dir, { recursive: true });
  };
});

const append = (...values: string[]) => journal.log.append('journal', 0, records(...values));

/** Its state is the first letter of each record, and the genesis gives `{`. `applied` is this run's part. */
function letters(name = 'letters', version = 1) {
  return {
    ...{ name, version, topic: 'journal', role: 'registry' },
    state: '',
    applied: '',
    apply({ values }) {
      for (const value of values) {
        if (value === 'poison') throw new Error('Poisoned');
        this.state += value[0];
        this.applied += value[0];
      }
    },
    snapshot() {
      return [this.state];
    },
    restore([state]) {
      this.state = state;
    },
    reset() {
      this.state = '';
    },
  };
}

async function runOnce(...projections) {
  const { runner, run, output } = runnerOn(journal, dir);
  await run(...projections);
  await runner.close();
  return output.join();
}

it('gives each projection of a role only the records that its checkpoint lacks', async () => {
  await append('a');
  await runOnce(letters('first'), letters('second'));
  await append('b');
  await runOnce(letters('second'));
  await append('c');
  const all = ['first', 'second', 'new'].map((name) => letters(name));
  await runOnce(...all);
  expect(all.map(({ applied }) => applied)).toEqual(['bc', 'c', '{abc']);
  expect(all.map(({ state }) => state)).toEqual(['{abc', '{abc', '{abc']);
});

it.each([
  ['is of another version', { version: 2 }, 'of another version'],
  ['is refused by the projection', { restore: () => Promise.reject(new Error('No, thanks')) }, 'No, thanks'],
])('replays when the checkpoint %s, and logs why', async (_, change, reason) => {
  await append('a');
  await runOnce(letters());
  const projection = { ...letters(), ...change };
  expect(await runOnce(projection)).toContain(reason);
  expect([projection.state, projection.applied]).toEqual(['{a', '{a']);
});

it('saves nothing of a batch that failed halfway', async () => {
  await runOnce(letters());
  await append('a', 'poison');
  const { runner, run, failures } = runnerOn(journal, dir);
  void run(letters());
  await until(() => expect(failures).toEqual([new Error('Poisoned')]));
  await runner.close();
  expect((await readCheckpoint(join(dir, 'letters.checkpoint'))).entries).toEqual(['{']);
});

it('saves while it runs: soon after a few records, and at once after many', async () => {
  const saved = async () => (await readCheckpoint(join(dir, 'letters.checkpoint'))).entries[0];
  await runnerOn(journal, dir).run(letters());
  await append('a');
  await until(async () => expect(await saved()).toBe('{a'));

  // With the clock stopped, only the amount can make a checkpoint due.
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  await append(...Array(6).fill('b'.repeat(4_000_000)));
  await until(async () => expect(await saved()).toMatch(/^\{ab{5}/)).finally(() => clock.mockRestore());
});

it('goes on without checkpoints when it cannot write them, and says so once', async () => {
  mkdirSync(join(dir, 'letters.checkpoint', 'in-the-way'), { recursive: true });
  const projection = letters();
  const { runner, run, output, failures } = runnerOn(journal, dir);
  await run(projection);
  await until(() => expect(output.join()).toContain('Cannot write a checkpoint'));
  await append('a');
  await until(() => expect(projection.state).toBe('{a'));
  await runner.close();
  expect(output.filter((line) => line.includes('Cannot write'))).toHaveLength(1);
  expect([failures, readdirSync(dir).filter((name) => name.endsWith('.new'))]).toEqual([[], []]);
});

it('holds the barrier while one projection of a role is replayed', async () => {
  await append('a', 'b');
  const [replayed, other] = [letters('replayed'), letters('other')];
  const { runner, run } = runnerOn(journal, dir);
  await run(replayed, other);
  expect(runner.replay(replayed)).toBe(true);
  expect(runner.isInStep(replayed)).toBe(false);
  await append('c');
  expect(await runner.barrierOf('registry').pass(0, 30_000)).toBe(true);
  expect([replayed.state, replayed.applied, other.applied]).toEqual(['{abc', '{ab{abc', '{abc']);
  expect(runner.isInStep(replayed)).toBe(true);
});
