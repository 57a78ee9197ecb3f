import { parseObject } from '#journal';
import { type Row, ROWS_VERSION } from './rows.js';

/** What the projector sends to `model` for the journal record at `offset`, even one that changed nothing. */
export interface ModelRecord {
  journalId: string;
  /** The `ROWS_VERSION` of the projector that sent it. The topic can hold records of several versions. */
  version: number;
  offset: number;
  /** The `offset` of the record that comes after this one, if that is not `offset + 1`. */
  next?: number;
  org: string | null;
  rows: Row[];
}

/** Undefined for garbage. Throws for a record that was made from another journal. */
export function parseModelRecord(journalId: string, value: string | null): ModelRecord | undefined {
  const record = parseObject(value ?? '');
  if (typeof record?.journalId !== 'string' || !Array.isArray(record.rows)) return undefined;
  if (record.journalId !== journalId) {
    throw new Error(
      `The model topic was built from another journal (${record.journalId}, not ${journalId}). ` +
        'Delete the model topic, then restart the projectors and invocation services.',
    );
  }
  record.version ??= 1;
  return record as unknown as ModelRecord;
}

/**
 * How far one version's records in `model` cover the journal. Readers take only the record that
 * comes next, and so ignore duplicates and the late writes of a projector that was paused.
 */
export class ModelCursor {
  /** `next` has, for each partition, the journal offset that is expected next. A missing one is 0. */
  constructor(
    readonly next: number[] = [],
    private readonly version = ROWS_VERSION,
  ) {}

  offset(partition: number): number {
    return this.next[partition] ?? 0;
  }

  /** Moves past the record if it is the next one of this version, and says whether it did. */
  take(partition: number, { version, offset, next = offset + 1 }: ModelRecord): boolean {
    if (version !== this.version || offset !== this.offset(partition)) return false;
    this.next[partition] = next;
    return true;
  }
}
