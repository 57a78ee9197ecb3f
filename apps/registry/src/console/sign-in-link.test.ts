import { expect, it } from 'vitest';
import { LINK_MINUTES, SignInLink } from './sign-in-link.js';

function issued() {
  const clock = { now: 0 };
  const link = new SignInLink(() => clock.now);
  return { clock, link, code: link.issue('http://127.0.0.1:7400', 'the key').split('#code=')[1] };
}

it('trades its code for the key once, and wrong codes do not use it up', () => {
  const { link, code } = issued();
  for (const wrong of [undefined, null, '', [code], `${code}x`]) expect(() => link.redeem(wrong)).toThrow('expired');
  expect(link.redeem(code)).toBe('the key');
  expect(() => link.redeem(code)).toThrow('was used');
});

it('expires', () => {
  const { clock, link, code } = issued();
  clock.now = LINK_MINUTES * 60_000 + 1;
  expect(() => link.redeem(code)).toThrow('expired');
});
