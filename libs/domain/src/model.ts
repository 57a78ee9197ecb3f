import { parseObject } from '#journal';
import type { Row } from './rows.js';

/** What the projector sends to `model` for the journal record at `offset`, even one that changed nothing. */
export interface ModelRecord {
  journalId: string;
  offset: number;
  org: string | null;
  rows: Row[];
}

export class ForeignModel extends Error {}

/** The rule by which readers of `model` ignore duplicates, and late writes from a projector that was paused. */
export class ModelCheckpoints {
  /** For each partition, the journal offset that is expected next. */
  readonly next: number[];

  constructor(
    private readonly journalId: string,
    partitions: number,
  ) {
    this.next = Array.from({ length: partitions }, () => 0);
  }

  /** Returns the record, and moves the checkpoint, only if it is the next one. */
  admit(partition: number, value: string | null): ModelRecord | undefined {
    const record = parseObject(value ?? '');
    if (typeof record?.journalId !== 'string' || !Array.isArray(record.rows)) return undefined;
    if (record.journalId !== this.journalId) {
      throw new ForeignModel(
        `The model topic was built from another journal (${record.journalId}, not ${this.journalId}). ` +
          'Delete the model topic, then restart the projectors and invocation services.',
      );
    }
    const expected = this.next[partition];
    if (expected === undefined || record.offset !== expected) return undefined;
    this.next[partition] = expected + 1;
    return record as unknown as ModelRecord;
  }
}
