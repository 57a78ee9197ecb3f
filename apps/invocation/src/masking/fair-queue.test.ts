import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { FairQueue, MAX_WAITING_PER_USER } from './fair-queue.js';

/** Tasks are named `org.user.n`, and run until `finish` names them. */
function queueOf(slots) {
  const queue = new FairQueue(slots);
  const ends = new Map();
  const started = [];
  const add = (name, signal = new AbortController().signal) => {
    const [org, userId] = name.split('.');
    return queue.run({ org, userId }, signal, () => new Promise((end) => (started.push(name), ends.set(name, end))));
  };
  return {
    started,
    add,
    addAll: (names) => (names.split(' ').forEach((name) => void add(name)), setImmediate()),
    finish: (name) => (ends.get(name)(), setImmediate()),
  };
}

test('one user leaves a slot to their org, and one org leaves a slot to the others', async () => {
  const { addAll, started } = queueOf(3);
  await addAll('a.x.1 a.x.2 a.y.1 a.z.1 b.x.1 c.x.1');
  expect(started).toEqual(['a.x.1', 'a.y.1', 'b.x.1']);
});

test('orgs take turns, and so do the users of one', async () => {
  const { addAll, finish, started } = queueOf(3);
  await addAll('p.x.1 q.x.1 a.x.1 a.x.2 a.x.3 a.y.1 b.x.1 b.x.2');
  for (let i = 0; i < 5; i++) await finish(started.at(-1));
  expect(started.slice(2)).toEqual(['a.x.1', 'a.x.2', 'b.x.1', 'a.y.1', 'b.x.2', 'a.x.3']);
});

test('a task whose caller has gone never starts, and a failed one frees its slot', async () => {
  const { add, addAll, finish, started } = queueOf(3);
  const caller = new AbortController();
  await addAll('a.x.1');
  const dropped = add('a.x.2', caller.signal);
  await addAll('a.x.3');
  caller.abort();
  await expect(dropped).rejects.toThrow('aborted');
  await finish('a.x.1');
  expect(started).toEqual(['a.x.1', 'a.x.3']);

  const queue = new FairQueue(3);
  const run = (task) => queue.run({ org: 'a', userId: 'x' }, new AbortController().signal, task);
  await expect(run(() => Promise.reject(new Error('broken')))).rejects.toThrow('broken');
  expect(await run(() => Promise.resolve('next'))).toBe('next');
});

test('one user can keep only so many waiting', async () => {
  const { add, addAll } = queueOf(3);
  await addAll(Array.from({ length: MAX_WAITING_PER_USER + 1 }, (_, n) => `a.x.${n}`).join(' '));
  await expect(add('a.x.last')).rejects.toMatchObject({ code: 'rate_limited' });
});
