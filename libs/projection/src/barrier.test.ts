import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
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

describe("the journal's end, for a reader that is behind", () => {
  /** A barrier that has timed out on a log that does not answer. */
  async function inOutage(whileWaiting = () => {}) {
    const endOffset = vi.fn(() => new Promise<number>(() => undefined));
    const barrier = barrierOver(endOffset);
    void barrier.pass(0, 1000);
    whileWaiting();
    await vi.advanceTimersByTimeAsync(1000);
    endOffset.mockClear();
    return { barrier, endOffset };
  }
  const answersAfter = (ms: number, end: number) => () => new Promise<number>((done) => setTimeout(done, ms, end));
  async function foundWithin(ms: number, finding: Promise<unknown>) {
    await vi.advanceTimersByTimeAsync(ms);
    return Promise.race([finding, Promise.resolve('still waiting')]);
  }
  function freeze() {
    const now = performance.now.bind(performance);
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + 5000);
    onTestFinished(() => clock.mockRestore());
  }

  it('is asked for anew, with the whole patience, although barriers fail', async () => {
    const endOffset = vi.fn(answersAfter(0, 1));
    const onFailure = vi.fn();
    const barrier = Object.assign(barrierOver(endOffset), { onFailure });
    expect(await foundWithin(1000, barrier.pass(0, 1000))).toBe(false);
    expect(onFailure).toHaveBeenCalledOnce();
    endOffset.mockImplementation(answersAfter(900, 2));
    expect(await foundWithin(900, barrier.findEnd(0, 1000))).toBe(2);
  });

  it('is given up quickly in an outage, after one query for all who ask', async () => {
    const { barrier, endOffset } = await inOutage();
    const ends = Promise.all([1, 2, 3].map(() => barrier.findEnd(0, 1000)));
    expect(await foundWithin(100, ends)).toEqual([undefined, undefined, undefined]);
    expect(endOffset).toHaveBeenCalledOnce();
  });

  it('is found by the first request after an outage', async () => {
    const { barrier, endOffset } = await inOutage();
    endOffset.mockImplementation(answersAfter(80, 7));
    expect(await foundWithin(160, barrier.findEnd(0, 1000))).toBe(7);
  });

  it('is not given up because the process was frozen during a barrier', async () => {
    const { barrier, endOffset } = await inOutage(freeze);
    endOffset.mockImplementation(answersAfter(900, 7));
    expect(await foundWithin(900, barrier.findEnd(0, 1000))).toBe(7);
  });

  it('is asked for again if the process was frozen during the query', async () => {
    const endOffset = vi.fn(answersAfter(0, 7)).mockImplementationOnce(() => new Promise(() => undefined));
    const finding = barrierOver(endOffset).findEnd(0, 1000);
    freeze();
    expect(await foundWithin(1010, finding)).toBe(7);
  });
});
