import { expect, it } from 'vitest';
import { agreed } from './agreed.js';

const says = (answer: string) => Promise.resolve(answer);
const fails = (reason: string) => Promise.reject(new Error(reason));
const silent = new Promise<string>(() => {});

it('takes what two agree on, and does not wait for the third', async () => {
  expect(await agreed([says('old'), says('new'), says('new')], String)).toBe('new');
  expect(await agreed([silent, says('new'), says('new')], String)).toBe('new');
});

it('takes the first answer when no two agree, and the first failure when there is none', async () => {
  expect(await agreed([fails('down'), says('a'), says('b')], String)).toBe('a');
  await expect(agreed([fails('first'), fails('second')], String)).rejects.toThrow('first');
});
