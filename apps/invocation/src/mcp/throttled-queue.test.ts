import { expect, test, vi } from 'vitest';
import { ThrottledQueue } from './throttled-queue.js';

test("an org's task does not wait behind another org's queue", async () => {
  const work = new ThrottledQueue();
  const ran = [];
  for (let i = 0; i < 100; i++) work.add('busy', () => ran.push('busy'));
  work.add('quiet', () => ran.push('quiet'));
  await vi.waitFor(() => expect(ran).toHaveLength(101), { timeout: 20_000 });
  expect(ran.indexOf('quiet')).toBeLessThan(50);
});

test('a task that is added twice runs once, and a cancelled one never', async () => {
  const work = new ThrottledQueue();
  const [twice, cancelled, last] = [vi.fn(), vi.fn(), vi.fn()];
  for (const task of [twice, cancelled, twice, last]) work.add('acme', task);
  work.cancel('acme', cancelled);
  await vi.waitFor(() => expect(last).toHaveBeenCalled(), { timeout: 20_000 });
  expect([twice.mock.calls.length, cancelled.mock.calls.length]).toEqual([1, 0]);
});
