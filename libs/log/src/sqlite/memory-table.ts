import { encode } from '../encode.js';
import { LogUnfit, type NewRecord } from '../port.js';
import { BATCH_RECORDS } from './table.js';

/** Records that have been read are dropped once the table holds more characters than this. */
const MAX_CHARACTERS = 1024 * 1024;

/**
 * The `model` topic of the embedded log. Its one writer and its one reader are in this process,
 * so it needs no file, and no skill's text is stored a second time.
 */
export class MemoryTable {
  private values: string[] = [];
  private characters = 0;
  /** The offset of the first value that is still here. */
  private start = 0;

  get end(): number {
    return this.start + this.values.length;
  }

  append(records: readonly NewRecord[]): void {
    // This refuses what Kafka would refuse, so that a laptop behaves as a cluster does.
    for (const record of records) encode('model', [record]);
    for (const { value } of records) {
      this.values.push(value);
      this.characters += value.length;
    }
  }

  valuesFrom(offset: number): string[] {
    if (offset < this.start) throw new LogUnfit('The embedded model can be read only once.');
    const index = offset - this.start;
    const values = this.values.slice(index, index + BATCH_RECORDS);
    if (this.characters > MAX_CHARACTERS) {
      for (const value of this.values.splice(0, index + values.length)) this.characters -= value.length;
      this.start = offset + values.length;
    }
    return values;
  }
}
