import { expect, test } from 'vitest';
import { ByteSemaphore } from './byte-semaphore.js';

test('an owner can have half, and all together the whole', () => {
  const semaphore = new ByteSemaphore(100);
  const takes = [
    ['a', 30],
    ['a', 21],
    ['a', 20],
    ['b', 40],
    ['c', 11],
    ['c', 10],
  ];
  expect(takes.map(([owner, bytes]) => semaphore.tryAcquire(owner, bytes))).toEqual([
    true,
    false,
    true,
    true,
    false,
    true,
  ]);
});

test('anything fits when nothing else is held', () => {
  expect(new ByteSemaphore(100).tryAcquire('a', 1000)).toBe(true);
});

test('those who wait begin in order as room comes, unless they have left', () => {
  const semaphore = new ByteSemaphore(100);
  const begun = [];
  const leave = ['first', 'gone', 'second', 'third'].map((name) => semaphore.acquire('a', 50, () => begun.push(name)));
  leave[1]();
  expect(begun).toEqual(['first']);
  semaphore.release('a', 50);
  expect(begun).toEqual(['first', 'second']);
});
