import { expect, it } from 'vitest';
import { FAULTS_PER_ROUND, nameOf, scheduleOf } from './schedule.js';

it('depends on the seed alone', () => {
  expect(scheduleOf(1, 200)).toHaveLength(200);
  expect(scheduleOf(1, 200)).toEqual(scheduleOf(1, 200));
  expect(scheduleOf(1, 200)).not.toEqual(scheduleOf(2, 200));
});

it.each([1, 2, 3])('has all 27 kinds of fault in one round of seed %i', (seed) => {
  expect(new Set(scheduleOf(seed, FAULTS_PER_ROUND).map(nameOf)).size).toBe(27);
});
