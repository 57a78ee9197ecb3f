import { expect, it } from 'vitest';
import { ModelCheckpoints } from './model.js';

const record = (offset, journalId = 'j') => JSON.stringify({ journalId, offset, org: null, rows: [] });

it('admits each model record once, in order, whatever two projectors interleave', () => {
  const checkpoints = new ModelCheckpoints('j', 2);
  const values = [record(0), record(2), record(0), 'garbage', null, record(1), record(2), record(1)];
  expect(values.flatMap((value) => checkpoints.admit(1, value)?.offset ?? [])).toEqual([0, 1, 2]);
  expect(checkpoints.next).toEqual([0, 3]);
});

it('refuses a model of another journal, with the remedy', () => {
  expect(() => new ModelCheckpoints('j', 1).admit(0, record(0, 'other'))).toThrow(/Delete the model topic/);
});
