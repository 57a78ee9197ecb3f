import fc from 'fast-check';
import { expect, it } from 'vitest';
import { MAX_VALUE_BYTES, type SideChange, type SideView } from '#log';
import { Counter } from './counter.js';
import { DAY_MS, Tally } from './tally.js';
import { Totals } from './totals.js';

const HOUR_MS = 3_600_000;
const START = Date.UTC(2026, 2, 1, 9, 30);
const SKILL = { id: 'echo', version: 1 };

/** A side store in memory with a clock. A put fails once it has made `failAfter` changes, and is then held in `cut`. */
function setUp() {
  const values = new Map<string, string>();
  const followers: ((change: SideChange) => void)[] = [];
  const world = { time: START, failAfter: Infinity, cut: [] as SideChange[][], values };
  const store = {
    async put(changes: readonly SideChange[]) {
      for (const change of changes.slice(0, world.failAfter)) {
        if (change.value === null) values.delete(change.key);
        else values.set(change.key, change.value);
        for (const follower of followers) follower(change);
      }
      if (world.failAfter === Infinity) return;
      world.cut.push([...changes]);
      throw new Error('No answer');
    },
    follow(_prefix: string, onChange: (change: SideChange) => void) {
      followers.push(onChange);
      return { values, async catchUp() {} } as unknown as SideView;
    },
  };
  const now = () => world.time;
  const totals = new Totals(store, now);
  const newCounter = () => new Counter(store, now);
  async function callOnce(counter = newCounter()) {
    counter.count('acme', SKILL, 'general');
    await counter.flush();
  }
  return { world, store, totals, newCounter, callOnce, usage: () => totals.of('acme', SKILL.id) };
}

it('counts every call once, whatever writes fail or are repeated, and whenever registries merge', async () => {
  const step = fc.record({
    action: fc.constantFrom('call', 'call', 'flush', 'restart', 'merge', 'repeat a merge', 'wait'),
    instance: fc.nat(1),
    failAfter: fc.constantFrom(Infinity, Infinity, 0, 1, 2),
  });
  const property = fc.asyncProperty(fc.array(step, { maxLength: 80, size: 'max' }), async (steps) => {
    const { world, store, totals, newCounter, usage } = setUp();
    const counters = [newCounter(), newCounter()];
    const merges: SideChange[][] = [];
    let calls = 0;
    for (const { action, instance, failAfter } of steps) {
      world.failAfter = action === 'flush' || action === 'merge' ? failAfter : Infinity;
      world.cut = [];
      const counter = counters[instance];
      if (action === 'call') counter.count('acme', { ...SKILL, version: ++calls }, 'general');
      if (action === 'flush') await counter.flush().catch(() => undefined);
      if (action === 'restart') counters[instance] = await counter.flush().then(newCounter);
      if (action === 'merge') await totals.merge().catch(() => merges.push(...world.cut));
      if (action === 'repeat a merge') await store.put(merges.at(-instance) ?? []);
      if (action === 'wait') {
        await Promise.all(counters.map((each) => each.flush()));
        world.time += (1 + instance) * HOUR_MS;
      }
      expect([...(await usage()).byVersion.values()].filter((count) => count !== 1)).toEqual([]);
    }
    world.failAfter = Infinity;
    await Promise.all(counters.map((each) => each.flush()));
    expect((await usage()).calls).toBe(calls);
    world.time += 2 * HOUR_MS;
    await totals.merge();
    expect([(await usage()).calls, world.values.size]).toEqual([calls, Math.min(calls, 1)]);
  });
  await fc.assert(property, { numRuns: 200 });
});

it('stays the same size while days pass and instances come and go', async () => {
  const { world, totals, callOnce, usage } = setUp();
  for (let day = 0; day < 200; day++) {
    world.time += DAY_MS;
    await callOnce();
    await totals.merge();
  }
  const { calls, byDay, lastCalledAt } = await usage();
  expect([calls, byDay.size, lastCalledAt, world.values.size]).toEqual([200, 90, world.time, 2]);
  expect([...world.values.values()].join().length).toBeLessThan(2000);
});

it('loses only the calls of the write that failed, in an outage that outlasts their hour', async () => {
  const { world, totals, newCounter, callOnce, usage } = setUp();
  await callOnce();
  const counter = newCounter();
  world.failAfter = 0;
  for (let calls = 0; calls < 10; calls++) await expect(callOnce(counter)).rejects.toThrow();
  world.failAfter = Infinity;
  world.time += 5 * HOUR_MS;
  await totals.merge();
  await counter.flush();
  expect((await usage()).calls).toBe(10);
});

it('goes on counting after a clock that was years ahead has been put right', async () => {
  const { world, totals, newCounter, callOnce, usage } = setUp();
  const counter = newCounter();
  for (const time of [START, START + 3000 * DAY_MS, START]) {
    world.time = time;
    await callOnce(counter);
    if (time > START) {
      world.time += 2 * HOUR_MS;
      await totals.merge();
    }
  }
  expect((await usage()).calls).toBe(3);
  world.time += 2 * HOUR_MS;
  await totals.merge();
  expect([(await usage()).calls, world.values.size]).toEqual([3, 1]);
});

it('keeps orgs apart, and skips a value that is no tally', async () => {
  const { store, totals, callOnce, usage } = setUp();
  await callOnce();
  const garbage = ['', 'null', '[1]', '["1",1,[],[],[]]', '[1,1,[1],[],[]]'];
  await store.put(garbage.map((value, i) => ({ key: `usage/acme/echo/1/${i}`, value })));
  expect([(await usage()).calls, (await totals.of('other', SKILL.id)).calls]).toEqual([1, 0]);
});

it('fits a tally in the side store, by naming only the newest versions and the busiest workspaces', () => {
  const tally = new Tally();
  for (let n = 1; n <= 20_000; n++) tally.count(n, String(n).padEnd(64, 'x'), START);
  for (const version of [1, 1]) tally.count(version, 'busy', START);
  const { calls, byVersion, byWorkspace } = new Tally().add(tally.encode(), START);
  expect(tally.encode().length).toBeLessThan(MAX_VALUE_BYTES.side);
  expect([calls, byVersion.size, byVersion.get(20_000), byWorkspace.get('busy')]).toEqual([20_002, 1000, 1, 2]);
});
