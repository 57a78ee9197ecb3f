import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { AppendRefused, LogUnfit, MAX_VALUE_BYTES, SideStore, type Log, type Topic } from '#log';

export const records = (...values: string[]) => values.map((value, index) => ({ key: `key-${index}`, value }));

export const until = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 60_000, interval: 5 });

/** Collects a topic by partition. A batch that does not follow on from the last one is a failure. */
export function collect(log: Log, topic: Topic, from = Array<number>(log.partitions).fill(0)) {
  const values = from.map((): (string | null)[] => []);
  const failures: unknown[] = [];
  const reader = log.read(topic, {
    from,
    onBatch(batch) {
      expect(batch.offset).toBe(from[batch.partition] + values[batch.partition].length);
      expect(batch.values).not.toHaveLength(0);
      values[batch.partition].push(...batch.values);
    },
    onFailure: (error) => failures.push(error),
  });
  return {
    values,
    failures,
    reader,
    async first(count: number, partition = 0) {
      await until(() => expect(values[partition].length >= count || failures.length > 0).toBe(true));
      expect(failures).toEqual([]);
      return values[partition];
    },
    async failure() {
      await until(() => expect(failures).toHaveLength(1));
      return failures[0] as Error;
    },
  };
}

export const change = (key: string, value: string | null) => ({ key, value });

/** Opens a log's side store, and follows the keys that begin with `a/`. */
export function sideOf(log: Log, journalId = 'journal') {
  const warnings: string[] = [];
  const changes: unknown[] = [];
  const store = new SideStore(log.side, journalId, (message) => warnings.push(message));
  onTestFinished(() => store.close());
  return { store, view: store.follow('a/', (each) => changes.push(each)), changes, warnings };
}

/** What every adapter promises. `newStore` makes an empty store and returns the way to open it. */
export function logContract(
  newStore: () => () => Log | Promise<Log>,
  topics: Topic[] = ['journal', 'model', 'events'],
) {
  let open: () => Log | Promise<Log>;
  let log: Log;
  const start = () => Array<number>(log.partitions).fill(0);

  beforeEach(async () => {
    open = newStore();
    log = await open();
  });
  afterEach(() => log.close());

  it('gives one record by its offset, even a large one, or one inside a batch', async () => {
    const [partition, values] = [log.partitions - 1, ['a', 'é'.repeat(1_000_000), 'c']];
    await log.append('journal', partition, records(...values));
    for (const offset of [2, 0, 1]) expect((await log.recordAt(partition, offset)) === values[offset]).toBe(true);
  });

  it('delivers what is there and then what arrives, on every partition', async () => {
    const partitions = [...start().keys()];
    for (const partition of partitions) await log.append('journal', partition, records(`a${partition}`, 'b'));
    const seen = collect(log, 'journal');
    for (const partition of partitions) {
      await seen.first(2, partition);
      await log.append('journal', partition, records('c'));
      expect(await seen.first(3, partition)).toEqual([`a${partition}`, 'b', 'c']);
    }
  });

  it('keeps topics apart, and counts each from 0', async () => {
    await log.append('model', 0, records('m'));
    await log.append('journal', 0, []);
    expect(await Promise.all([log.endOffset('journal', 0), log.endOffset('model', 0)])).toEqual([0, 1]);
    expect(await collect(log, 'model').first(1)).toEqual(['m']);
    if (!topics.includes('events')) return;
    await log.append('events', 0, records('e', 'f'));
    expect(await Promise.all(topics.map((topic) => log.endOffset(topic, 0)))).toEqual([0, 1, 2]);
    expect(await collect(log, 'events').first(2)).toEqual(['e', 'f']);
  });

  it('starts in the middle of an append, or at the end', async () => {
    await log.append('journal', 0, records('a', 'b', 'c'));
    const middle = collect(log, 'journal', start().with(0, 1));
    const end = collect(log, 'journal', start().with(0, 3));
    await log.append('journal', 0, records('d'));
    expect(await middle.first(3)).toEqual(['b', 'c', 'd']);
    expect(await end.first(1)).toEqual(['d']);
  });

  it('returns any string unchanged', async () => {
    const odd = ['', '\0', 'a\0b', '\uFEFFmark', '𝒳🙂', '\r\n', '\uFFFD', '007'];
    const values = [...odd, ...fc.sample(fc.string({ unit: 'binary' }), 200)];
    await log.append(
      'journal',
      0,
      values.map((value) => ({ key: value, value })),
    );
    expect(await collect(log, 'journal').first(values.length)).toEqual(values);
  });

  it.each(topics)('takes the largest value on %s, and no more', async (topic) => {
    const largest = 'é'.repeat(MAX_VALUE_BYTES[topic] / 2);
    await expect(log.append(topic, 0, records('a', `${largest}x`))).rejects.toThrow(AppendRefused);
    expect(await log.endOffset(topic, 0)).toBe(0);
    await log.append(topic, 0, [...records('a'), { key: 'k'.repeat(1024), value: largest }, ...records('z')]);
    const values = await collect(log, topic).first(3);
    expect(values.map((value) => (value === largest ? 'largest' : value))).toEqual(['a', 'largest', 'z']);
  });

  it('refuses what it could not store faithfully', async () => {
    await expect(log.append('journal', 0, records('a', '\uD83D'))).rejects.toThrow(AppendRefused);
    await expect(log.append('journal', 0, [{ key: 'k'.repeat(1025), value: 'a' }])).rejects.toThrow(AppendRefused);
    await expect(log.append('journal', log.partitions, records('a'))).rejects.toThrow(/no partition/);
    expect(await log.endOffset('journal', 0)).toBe(0);
  });

  it('keeps the order of an append larger than any one message, and reads it back in parts', async () => {
    const values = Array.from({ length: 3000 }, (_, index) => String(index).padEnd(4000));
    await log.append('journal', 0, records(...values));
    const batches: (string | null)[][] = [];
    log.read('journal', { from: start(), onBatch: (batch) => void batches.push(batch.values), onFailure() {} });
    await until(() => expect(batches.flat().length).toBe(values.length));
    expect(batches.flat().map(Number)).toEqual([...values.keys()]);
    expect(batches.length).toBeGreaterThan(2);
  });

  it('reports an end offset that covers every acknowledged append', async () => {
    let acknowledged = 0;
    await Promise.all(
      Array.from({ length: 8 }, async () => {
        for (let round = 0; round < 15; round++) {
          await log.append('journal', 0, records('a'));
          const atLeast = ++acknowledged;
          expect(await log.endOffset('journal', 0)).toBeGreaterThanOrEqual(atLeast);
        }
      }),
    );
    expect(await log.endOffset('journal', 0)).toBe(120);
  });

  it('never overlaps calls of a handler, and stops only when it has returned', async () => {
    for (const partition of start().keys()) await log.append('journal', partition, records('a'));
    let release = () => {};
    const onBatch = vi.fn(() => new Promise<void>((resolve) => (release = resolve)));
    const onFailure = vi.fn();
    const reader = log.read('journal', { from: start(), onBatch, onFailure });
    await until(() => expect(onBatch).toHaveBeenCalled());
    await log.append('journal', 0, records('b'));
    const stopped = vi.fn();
    const stopping = reader.stop().then(stopped);
    await collect(log, 'journal').first(2);
    expect(stopped).not.toHaveBeenCalled();
    release();
    await stopping;
    await log.append('journal', 0, records('c'));
    await collect(log, 'journal').first(3);
    expect(onBatch).toHaveBeenCalledTimes(1);
    expect(onFailure).not.toHaveBeenCalled();
  });

  it('lets a handler append', async () => {
    log.read('journal', {
      from: start(),
      onBatch: ({ partition, values }) => log.append('model', partition, records(...values.map(String))),
      onFailure() {},
    });
    await log.append('journal', 0, records('a', 'b'));
    expect(await collect(log, 'model').first(2)).toEqual(['a', 'b']);
  });

  it('stops a reader for good when its handler throws, and leaves the others', async () => {
    const error = new TypeError('a bug');
    const onBatch = vi.fn(() => Promise.reject(error));
    const onFailure = vi.fn();
    log.read('journal', { from: start(), onBatch, onFailure });
    await log.append('journal', 0, records('a'));
    await until(() => expect(onFailure).toHaveBeenCalledExactlyOnceWith(error));
    await log.append('journal', 0, records('b'));
    await collect(log, 'journal').first(2);
    expect(onBatch).toHaveBeenCalledTimes(1);
  });

  it('fails a reader that wants an offset past the end', async () => {
    await log.append('journal', 0, records('a'));
    expect(await collect(log, 'journal', start().with(0, 5)).failure()).toBeInstanceOf(LogUnfit);
  });

  it('stops a reader that has only just started', async () => {
    await log.append('journal', 0, records('a'));
    const seen = collect(log, 'journal');
    await seen.reader.stop();
    await collect(log, 'journal').first(1);
    expect([seen.values[0], seen.failures]).toEqual([[], []]);
  });

  it('keeps the latest value of each key in the side store, through a restart and apart from the topics', async () => {
    const { store, view } = sideOf(log);
    await view.catchUp();
    await store.put([change('a/1', 'old'), change('a/2', 'gone'), change('b/1', 'other prefix')]);
    await store.put([change('a/1', '𝒳\0'), change('a/2', null), change('a/3', ''), change('a/4', null)]);
    await view.catchUp();
    expect(Object.fromEntries(view.values)).toEqual({ 'a/1': '𝒳\0', 'a/3': '' });
    expect(await log.endOffset('journal', 0)).toBe(0);
    await store.close();
    await log.close();
    await expect(store.put([change('a/1', 'lost')])).rejects.toThrow(/closed/);
    log = await open();
    const again = sideOf(log).view;
    await again.catchUp();
    expect(Object.fromEntries(again.values)).toEqual({ 'a/1': '𝒳\0', 'a/3': '' });
  });

  it('gives all followers of the side store the same order', async () => {
    const followers = [sideOf(log), sideOf(log)];
    await Promise.all(followers.map(({ view }) => view.catchUp()));
    await Promise.all([...Array(20).keys()].map((n) => followers[n % 2].store.put([change('a/lease', String(n))])));
    await Promise.all(followers.map(({ view }) => view.catchUp()));
    expect(followers[0].changes).toHaveLength(20);
    expect(followers[1].changes).toEqual(followers[0].changes);
  });

  it("neither shows nor replaces another journal's values in the side store", async () => {
    const [ours, theirs] = [sideOf(log), sideOf(log, 'another journal')];
    await theirs.store.put([change('a/1', 'theirs'), change('a/2', 'theirs')]);
    await ours.store.put([change('a/1', 'ours')]);
    await Promise.all([ours.view.catchUp(), theirs.view.catchUp()]);
    expect([...ours.view.values.values()]).toEqual(['ours']);
    expect([...theirs.view.values.values()]).toEqual(['theirs', 'theirs']);
  });

  it('takes the largest value in the side store, and no more', async () => {
    const { store, view } = sideOf(log);
    const largest = 'x'.repeat(MAX_VALUE_BYTES.side);
    await expect(store.put([change('a/1', 'a'), change('a/2', `${largest}x`)])).rejects.toThrow(AppendRefused);
    await store.put([change('a/3', largest)]);
    await view.catchUp();
    expect([...view.values].map(([key, value]) => [key, value === largest])).toEqual([['a/3', true]]);
  });

  it('closes twice without harm, takes nothing afterwards, and keeps the journal', async () => {
    await log.append('journal', 0, records('a'));
    const seen = collect(log, 'journal');
    await seen.first(1);
    await Promise.all([log.close(), log.close()]);
    await expect(log.append('journal', 0, records('lost'))).rejects.toThrow(/closed/);
    await setImmediate();
    expect(seen.failures).toEqual([]);
    log = await open();
    await log.append('journal', 0, records('b'));
    expect(await collect(log, 'journal').first(2)).toEqual(['a', 'b']);
  });
}
