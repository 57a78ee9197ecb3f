import { encode } from '../encode.js';
import { DiskFull, type NewRecord } from '../port.js';
import { hasCode, type SqliteFile } from './file.js';
import { damaged } from './layout.js';

/** A larger batch stays in memory through more garbage collections, and slows a replay. */
export const BATCH_RECORDS = 100;
/** A batch ends with the record that takes it to this size. */
const BATCH_BYTES = 1024 * 1024;

/** The records in journal.db. Only one process may append, since the end is kept in memory. */
export class Table {
  end: number;
  private readonly insert;
  private readonly selectSizes;
  private readonly selectValues;

  constructor(
    protected readonly file: SqliteFile,
    protected readonly path: string,
  ) {
    const range = 'FROM journal WHERE position >= ? AND position < ? ORDER BY position';
    this.insert = file.db.prepare('INSERT INTO journal (position, key, value) VALUES (?, ?, ?)');
    this.selectSizes = file.db.prepare(`SELECT length(value) ${range}`).pluck();
    this.selectValues = file.db.prepare(`SELECT CAST(value AS BLOB) ${range}`).pluck();
    this.end = Number(file.value('SELECT coalesce(max(position), -1) FROM journal')) + 1;
  }

  append(records: readonly NewRecord[]): void {
    const encoded = encode('journal', records);
    this.transact(() => encoded.forEach(({ key, value }, i) => this.insert.run(this.end + i, key, value)));
    this.end += encoded.length;
  }

  /** Returns `count` values, or else one batch of them, from an offset before the end. */
  valuesFrom(offset: number, count = this.batchLength(offset)): string[] {
    const values = this.selectValues.all(offset, offset + count);
    if (values.length === 0 || values.length < count) throw damaged(this.path, 'records are missing');
    return values.map((value) => Buffer.from(value as ArrayBuffer).toString());
  }

  protected transact(work: () => void): void {
    const { db } = this.file;
    try {
      db.exec('BEGIN');
      work();
      db.exec('COMMIT');
    } catch (error) {
      if (db.inTransaction) db.exec('ROLLBACK');
      // A quota or a file size limit shows as a failed write. Either way nothing was committed.
      if (!hasCode(error, /^SQLITE_(FULL|IOERR_WRITE)$/)) throw error;
      throw new DiskFull({ cause: error });
    }
  }

  private batchLength(offset: number): number {
    if (offset + 1 === this.end) return 1;
    const sizes = this.selectSizes.all(offset, offset + BATCH_RECORDS);
    let bytes = 0;
    return sizes.findIndex((size) => (bytes += Number(size)) >= BATCH_BYTES) + 1 || sizes.length;
  }
}
