import { expect, it } from 'vitest';
import { retryPauseMs } from './sender.js';

it.each([
  [1, 0, 1000],
  [2, 0, 2000],
  [5, 0, 16_000],
  [5000, 0, 30_000],
  [1, 7000, 7000],
  [1, -7000, 1000],
  [1, Infinity, 300_000],
])('after %i failures and a Retry-After of %d ms, pauses for about %i ms', (failures, askedMs, pauseMs) => {
  expect(retryPauseMs(failures, askedMs)).toBeGreaterThanOrEqual(pauseMs * 0.9);
  expect(retryPauseMs(failures, askedMs)).toBeLessThanOrEqual(pauseMs);
});
