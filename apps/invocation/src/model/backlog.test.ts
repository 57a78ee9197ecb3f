import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { ROWS_VERSION } from '#domain';
import type { Subscription } from '#log';
import { Barrier } from '#projection';
import { Backlog } from './backlog.js';
import { Model } from './model.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const REVOCATION = JSON.stringify({
  ...{ format: 1, org: 'acme', n: 1, prev: null, id: 'i' },
  events: [{ seq: 1, type: 'KeyRevoked', time: '', commandId: 'c', actor: 'ana', data: { keyId: 'k' } }],
});

/** A service that has just started on a journal of three records. The test plays the log and the projector. */
function start() {
  const readers: (Subscription & { isStopped: boolean })[] = [];
  const log = {
    partitions: 1,
    end: 3,
    endOffset: () => log.end,
    read(_topic: string, subscription: Subscription) {
      const reader = { ...subscription, isStopped: false };
      readers.push(reader);
      return { stop: () => (reader.isStopped = true) };
    },
  };
  const journal = { id: 'j', log };
  const model = new Model({ barrierOf: () => new Barrier(log) }, journal);
  const logger = { error: vi.fn() };
  const backlog = new Backlog(model, journal, logger);
  model.barrier.start();
  function catchUp() {
    const values = Array.from({ length: log.end }, (_, offset) =>
      JSON.stringify({ journalId: 'j', version: ROWS_VERSION, offset, org: null, rows: [] }),
    );
    model.apply({ partition: 0, offset: 0, values });
    model.barrier.advance(0, model.journalOffset(0));
  }
  return { log, readers, backlog, logger, catchUp };
}

/** The same, once it was ready and has then missed a revocation for two seconds. */
async function behind() {
  const service = start();
  service.catchUp();
  await vi.advanceTimersByTimeAsync(0);
  service.log.end++;
  await vi.advanceTimersByTimeAsync(2000);
  return service;
}

describe('the backlog', () => {
  it('is not read during a start, however long, nor while the model keeps up', async () => {
    const { log, readers, backlog, catchUp } = start();
    await vi.advanceTimersByTimeAsync(10_000);
    expect(await backlog.readTo(0, log.end, 1000)).toBe(false);
    for (; log.end < 20; log.end++) {
      await vi.advanceTimersByTimeAsync(700);
      catchUp();
    }
    expect(readers).toEqual([]);
  });

  it('is read from where the model stands with no request, until some time after the model has caught up', async () => {
    const { readers, backlog, catchUp } = await behind();
    const reading = backlog.readTo(0, 4, 1000);
    await readers[0].onBatch({ partition: 0, offset: 3, values: [REVOCATION] });
    expect(await reading).toBe(true);
    await vi.advanceTimersByTimeAsync(60_000);
    expect(backlog.lagOf('acme')).toBe('blocking');
    expect(readers).toMatchObject([{ from: [3], isStopped: false }]);

    catchUp();
    expect(backlog.lagOf('acme')).toBe('none');
    await vi.advanceTimersByTimeAsync(10_000);
    expect(readers).toMatchObject([{ isStopped: true }]);
  });

  it('does not count as read while a record is outstanding', async () => {
    const reading = (await behind()).backlog.readTo(0, 4, 1000);
    await vi.advanceTimersByTimeAsync(1000);
    expect(await reading).toBe(false);
  });

  it('outlasts a reader that fails, and is read on from there', async () => {
    const { readers, backlog, logger } = await behind();
    await readers[0].onBatch({ partition: 0, offset: 3, values: [REVOCATION] });
    readers[0].onFailure(new Error('gone'));
    expect(logger.error).toHaveBeenCalledOnce();
    expect(await backlog.readTo(0, 5, 1000)).toBe(false);
    expect(backlog.lagOf('acme')).toBe('blocking');
    await vi.advanceTimersByTimeAsync(2000);
    expect(readers.map(({ from }) => from)).toEqual([[3], [4]]);
  });
});
