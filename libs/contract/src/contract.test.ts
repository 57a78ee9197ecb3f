import { expect, it } from 'vitest';
import { MAX_CACHED_VALIDATORS, validatorOf } from './contract.js';

const titled = (title) => ({ inputSchema: { title }, defaultParams: {}, strict: false });

it('shares a validator by content, and evicts it even while its skill lives', () => {
  const kept = titled('kept');
  const first = validatorOf(kept);
  expect(validatorOf(titled('kept'))).toBe(first);
  for (let index = 0; index < MAX_CACHED_VALIDATORS; index++) validatorOf(titled(String(index)));
  expect(validatorOf(kept)).not.toBe(first);
});
