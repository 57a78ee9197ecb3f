import { expect, it } from 'vitest';
import { ModelCursor, parseModelRecord } from './model.js';
import { ROWS_VERSION } from './rows.js';

const record = (offset, fields = {}) =>
  JSON.stringify({ journalId: 'j', version: ROWS_VERSION, offset, org: null, rows: [], ...fields });

function offsetsTaken(cursor: ModelCursor, ...values: string[]) {
  const records = values.flatMap((value) => parseModelRecord('j', value) ?? []);
  return records.filter((each) => cursor.take(1, each)).map(({ offset }) => offset);
}

it('takes each model record once, in order, whatever two projectors interleave', () => {
  const cursor = new ModelCursor();
  const values = [record(0), record(2), record(0), 'garbage', null, record(1), record(2), record(1)];
  expect(offsetsTaken(cursor, ...values)).toEqual([0, 1, 2]);
  expect([cursor.offset(0), cursor.offset(1)]).toEqual([0, 3]);
});

it('takes the records of one version, where a record without any is of the first', () => {
  const values = [record(0, { version: undefined }), record(0), record(1, { version: ROWS_VERSION + 1 })];
  values.push(record(1, { version: undefined }));
  expect(offsetsTaken(new ModelCursor(), ...values)).toEqual([0]);
  expect(offsetsTaken(new ModelCursor([], 1), ...values)).toEqual([0, 1]);
});

it('goes on where a record says', () => {
  const values = [record(0, { next: 0 }), record(0, { next: 9 }), record(1), record(9)];
  expect(offsetsTaken(new ModelCursor(), ...values)).toEqual([0, 0, 9]);
});

it('refuses a model of another journal, with the remedy', () => {
  expect(() => parseModelRecord('j', record(0, { journalId: 'other' }))).toThrow(/Delete the model topic/);
});
