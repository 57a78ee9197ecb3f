import { encode } from '../encode.js';
import type { NewRecord, Topic } from '../port.js';
import type { SqliteFile } from './file.js';
import { BATCH_RECORDS, DiskFull, Table } from './table.js';

/**
 * A topic that is made anew at each start, and so need not be durable. What a full disk refuses waits in memory, or
 * calls would never see the last writes that the journal took.
 */
export class CacheTable {
  private readonly table: Table;
  /** The records that follow the table's. */
  private readonly waiting: NewRecord[] = [];

  constructor(
    file: SqliteFile,
    private readonly topic: Topic,
  ) {
    this.table = new Table(file, topic);
  }

  get end(): number {
    return this.table.end + this.waiting.length;
  }

  append(records: readonly NewRecord[]): void {
    const { waiting } = this;
    while (waiting.length > 0 && this.write(waiting.slice(0, BATCH_RECORDS))) waiting.splice(0, BATCH_RECORDS);
    if (waiting.length === 0 && this.write(records)) return;
    // Refuses now what the table would refuse later.
    encode(this.topic, records);
    for (const record of records) waiting.push(record);
  }

  valuesFrom(offset: number): string[] {
    const index = offset - this.table.end;
    if (index < 0) return this.table.valuesFrom(offset);
    return this.waiting.slice(index, index + BATCH_RECORDS).map(({ value }) => value);
  }

  private write(records: readonly NewRecord[]): boolean {
    try {
      this.table.append(records);
      return true;
    } catch (error) {
      if (error instanceof DiskFull) return false;
      throw error;
    }
  }
}
