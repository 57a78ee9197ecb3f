import { expect, it, vi } from 'vitest';
import type { OrgState, WebhookRow } from '#domain';
import { retryPauseMs, Sender, type SenderContext } from './sender.js';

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

it.each([
  ['read', /store of webhooks' positions/],
  ['current', /failed unexpectedly/],
] as const)('logs once, with the cause, that `%s` keeps it from starting', async (step, sentence) => {
  const err = new Error('broken');
  const steps = { read: vi.fn().mockResolvedValue(undefined), current: vi.fn() };
  steps[step].mockRejectedValue(err);
  const warn = vi.fn();
  const context = { store: steps, replica: steps, logger: { warn } } as unknown as SenderContext;
  const sender = new Sender({ id: 'org' } as OrgState, { id: 'hook' } as WebhookRow, context);
  await vi.waitUntil(() => steps[step].mock.calls.length > 1, { timeout: 25_000 });
  sender.stop();
  await sender.done;
  expect(warn.mock.calls).toEqual([[{ org: 'org', webhook: 'hook', err }, expect.stringMatching(sentence)]]);
  expect(sender.isFailing).toBe(true);
});
