import { randomBytes } from 'node:crypto';
import { expect, it } from 'vitest';
import { secretsInFile } from './file-secrets.js';

const SLICE_LENGTH = 128 * 1024;
const token = `ghp_${randomBytes(18).toString('hex')}`;

const faultsIn = (text: string, path = 'a') =>
  [...secretsInFile(path, Buffer.from(text))].flatMap(({ faults }) => faults);

it.each([-41, -40, -20, -1, 0, 1])('finds a token once, with its line, at %i from the end of a slice', (shift) => {
  const lines = SLICE_LENGTH + shift;
  expect(faultsIn(`${'\n'.repeat(lines)}${token}\n${' '.repeat(SLICE_LENGTH)}`)).toMatchObject([{ line: lines + 1 }]);
});

it('does not take the end of a word for a token because a slice starts there', () => {
  expect(faultsIn(`${'x'.repeat(SLICE_LENGTH)}${token}`)).toEqual([]);
});

it('lists three secrets of a file, and does not repeat one that is in its name', () => {
  const faults = faultsIn(`${token}\n`.repeat(5), `${token}.txt`);
  expect(faults).toHaveLength(3);
  expect(JSON.stringify(faults)).not.toContain(token);
});
