import { expect, it } from 'vitest';
import { firstAgreed } from './quorum.js';

const says = (answer: string) => Promise.resolve(answer);
const fails = (reason: string) => Promise.reject(new Error(reason));
const silent = new Promise<string>(() => {});

it('takes what two agree on, and does not wait for the third', async () => {
  expect(await firstAgreed([says('old'), says('new'), says('new')], String)).toBe('new');
  expect(await firstAgreed([silent, says('new'), says('new')], String)).toBe('new');
});

it('believes no lone answer among three', async () => {
  await expect(firstAgreed([says('old'), fails('down'), fails('down')], String)).rejects.toThrow('down');
  await expect(firstAgreed([says('a'), says('b'), says('c')], String)).rejects.toThrow('No two brokers agree');
});

it('takes any answer among fewer, and the first failure when there is none', async () => {
  expect(await firstAgreed([fails('down'), says('a')], String)).toBe('a');
  await expect(firstAgreed([fails('first'), fails('second')], String)).rejects.toThrow('first');
});
