import { expect, test } from 'vitest';
import { RateLimit } from './rate-limit.js';

/** The seconds that a request is told to wait, if it is refused. */
function attempt(limit: RateLimit, caller: string, ms: number) {
  try {
    limit.consume(caller, ms);
    return 'ok';
  } catch (refusal) {
    return refusal.extensions.retryAfter;
  }
}

test('each caller waits out their own minute, which refused requests do not prolong', () => {
  const limit = new RateLimit(2);
  expect([0, 1, 2].map((ms) => attempt(limit, 'a', ms))).toEqual(['ok', 'ok', 60]);
  expect(attempt(limit, 'b', 3)).toBe('ok');
  expect([59_999, 60_000].map((ms) => attempt(limit, 'a', ms))).toEqual([1, 'ok']);
});

test('a limit of 0 is none', () => {
  expect(attempt(new RateLimit(0), 'a', 0)).toBe('ok');
});
