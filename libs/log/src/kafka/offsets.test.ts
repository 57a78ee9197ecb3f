import { setImmediate } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { coalesce } from './offsets.js';

it('shares a query only among calls made before it started, and outlives a failed one', async () => {
  const queries: { resolve: (value: number) => void; reject: (error: Error) => void }[] = [];
  const ask = coalesce(() => new Promise<number>((resolve, reject) => queries.push({ resolve, reject })));
  const early = Promise.allSettled([ask(), new Promise(process.nextTick).then(ask)]);
  await vi.waitUntil(() => queries.length === 1);
  const late = Promise.all([ask(), ask()]);
  await setImmediate();
  expect(queries).toHaveLength(1);

  queries[0].reject(new Error('down'));
  expect((await early).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  await vi.waitUntil(() => queries.length === 2);
  queries[1].resolve(7);
  expect(await late).toEqual([7, 7]);
  expect(queries).toHaveLength(2);
});
