import { expect, it, vi } from 'vitest';
import { fallsShort } from './model-progress.js';

vi.mock('node:timers/promises', () => ({ setTimeout: async () => {} }));

const { signal } = new AbortController();

it('believes only a shortfall that lasts', async () => {
  const recovering = vi.fn().mockResolvedValueOnce([5, 1]).mockResolvedValue([5, 2]);
  expect(await fallsShort(recovering, [4, 2], signal)).toBe(false);
  expect(await fallsShort(async () => [5, 1], [4, 2], signal)).toBe(true);
});
