import { expect, it } from 'vitest';
import { WriteLimit } from './write-limit.js';

const MIB = 2 ** 20;
const HOUR = 3_600_000;
const NOW = Date.UTC(2026, 2, 1);
const TEXT = 'x'.repeat(128 * MIB);

/** A commit with an event for each user, whose body has that many MiB. */
function commit(time: number, mibs: Record<string, number>) {
  const events = Object.keys(mibs).map((actor) => ({ actor, body: actor, time: new Date(time).toISOString() }));
  const bodies = new Map(Object.entries(mibs).map(([actor, mib]) => [actor, TEXT.slice(0, mib * MIB)]));
  return { commit: { org: 'acme', events }, line: '', bodies };
}

function waitFor(limit: WriteLimit, mib: number, { org = 'acme', user = 'ana', now = NOW } = {}) {
  try {
    limit.require(org, user, mib * MIB, now);
    return 0;
  } catch (error) {
    return error.extensions.retryAfter;
  }
}

function after(record, isOn = true) {
  const limit = new WriteLimit(isOn);
  limit.count(record, NOW);
  return limit;
}

it('refuses a user past the limit for just as long as it says, and nobody else', () => {
  const limit = after(commit(NOW, { ana: 128, bo: 1 }));
  expect(waitFor(limit, 3)).toBe(85);
  expect([84, 85].map((seconds) => waitFor(limit, 3, { now: NOW + seconds * 1000 }))).toEqual([1, 0]);
  expect([waitFor(limit, 126, { user: 'bo' }), waitFor(limit, 128, { org: 'other' })]).toEqual([0, 0]);
});

it('counts a commit that is read at a start from its own time', () => {
  const limit = after(commit(NOW - HOUR / 2, { ana: 128 }));
  expect([waitFor(limit, 63), waitFor(limit, 65)]).toEqual([0, 29]);
});

it('locks nobody out because of a wrong clock', () => {
  expect(waitFor(after(commit(NOW + 24 * HOUR, { ana: 128 })), 3)).toBe(0);
  expect(waitFor(after(commit(NOW, { ana: 128 })), 3, { now: NOW - 24 * HOUR })).toBe(0);
});

it('lets everything through when it is off', () => {
  expect(waitFor(after(commit(NOW, { ana: 128 }), false), 200)).toBe(0);
});
