import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { Barrier } from './barrier.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const barrierOver = (endOffset, partitions = 1) => new Barrier({ partitions, endOffset });

describe('the read barrier', () => {
  it('passes without a promise when the log knows its end and the reader is there', () => {
    const barrier = barrierOver(() => 2);
    barrier.advance(0, 2);
    expect(barrier.pass(0, 1000)).toBe(true);
  });

  it('waits for the end as it was when asked, and no further', async () => {
    let end = 5;
    const barrier = barrierOver(async () => end);
    const passed = vi.fn();
    void barrier.pass(0, 1000).then(passed);
    end = 9;
    barrier.advance(0, 4);
    await vi.advanceTimersByTimeAsync(10);
    expect(passed).not.toHaveBeenCalled();
    expect(barrier.lag).toBe(1);
    barrier.advance(0, 5);
    await vi.advanceTimersByTimeAsync(0);
    expect(passed).toHaveBeenCalledWith(true);
  });

  it.each([
    ['the reader is behind', async () => 1],
    ['the query hangs', () => new Promise(() => undefined)],
    ['the query fails', () => Promise.reject(new Error('down'))],
  ])('fails when %s', async (_, endOffset) => {
    const passing = barrierOver(endOffset).pass(0, 1000);
    await vi.advanceTimersByTimeAsync(1000);
    expect(await passing).toBe(false);
  });

  it('is ready only when every partition has passed', async () => {
    const barrier = barrierOver(async () => 1, 2);
    const ready = vi.fn();
    void barrier.ready.then(ready);
    barrier.start();
    barrier.advance(0, 1);
    await vi.advanceTimersByTimeAsync(2500);
    expect(ready).not.toHaveBeenCalled();
    expect([barrier.stalenessMs(0), barrier.stalenessMs(1)]).toEqual([0, Infinity]);
    barrier.advance(1, 1);
    await vi.advanceTimersByTimeAsync(0);
    expect(ready).toHaveBeenCalled();
  });

  it('counts staleness from the start of the last barrier that passed, and finds the recovery by itself', async () => {
    let end = 0;
    const barrier = barrierOver(async () => end);
    barrier.start();
    await vi.advanceTimersByTimeAsync(1500);
    end = 1;
    await vi.advanceTimersByTimeAsync(3000);
    expect(barrier.stalenessMs(0)).toBe(3500);
    barrier.advance(0, 1);
    await vi.advanceTimersByTimeAsync(0);
    expect(barrier.stalenessMs(0)).toBe(0);
  });
});
