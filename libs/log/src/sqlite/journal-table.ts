import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { AppendRefused, DiskFull, type NewRecord } from '../port.js';
import { sizeOf, type SqliteFile } from './file.js';
import { fillReserve, reserveBytes, type Space, spaceOf, withReserve } from './reserve.js';
import { Table } from './table.js';

/** How long a write may stay in the write-ahead log (WAL) alone, however busy or idle the server is. */
const FLUSH_MS = 1000;

/** A record takes room in the WAL and in the database. As much again is left for indexes and checkpoints. */
const COPIES = 4;

/** The file's `application_id` from the replacing of a value until the rebuild after it has ended. */
const NEEDS_REBUILD = 1;

/** Room for the pages around a record, which SQLite writes whole. */
const SLACK_BYTES = 32 * 1024;

/**
 * The journal of a process that writes to it. It moves each write from the WAL into the database file soon, so that a
 * copy of that file alone is whole, and it refuses ordinary appends while the reserve is all the room that is left.
 */
export class JournalTable extends Table {
  private readonly dir: string;
  private readonly inode: number;
  private readonly selectSize;
  /** The size of the database, with what is still in the WAL. */
  private size: number;
  /** The size of the database file after the last flush of the WAL. */
  private movedSize = 0;
  private timer: NodeJS.Timeout | undefined;
  /** The size of the largest append that was refused since the disk last had room for it. */
  private refusedBytes = 0;
  /** Set by a write that failed although there seemed to be room, as under a quota. */
  private hasFailed = false;
  /** The bytes of the records that have used the reserve since an append last fitted without it. */
  private spentBytes = 0;

  constructor(file: SqliteFile, path: string) {
    super(file, path);
    this.dir = dirname(path);
    this.inode = statSync(path).ino;
    const pageBytes = Number(file.value('PRAGMA file.page_size'));
    const pageCount = file.db.prepare('PRAGMA file.page_count').pluck();
    this.selectSize = () => Number(pageCount.all()[0]) * pageBytes;
    this.size = this.selectSize();
    // A process that was killed has left its last writes in the WAL.
    this.flush();
    fillReserve(this.dir, spaceOf(this.dir).reserve);
  }

  /** Whether ordinary appends are being refused for lack of space, or soon will be. */
  isDiskFull(): boolean {
    if (!this.isInPlace()) return false;
    const space = spaceOf(this.dir);
    if (!this.fits(Math.max(this.refusedBytes, space.reserve / 4), space)) return true;
    this.refusedBytes = 0;
    return this.hasFailed;
  }

  override append(records: readonly NewRecord[], reserveShare = 0): void {
    if (!this.isInPlace()) {
      throw new AppendRefused(`${this.path} was deleted, moved or replaced while Skillog was using it.`);
    }
    const bytes = records.reduce((sum, { value }) => sum + Buffer.byteLength(value), 0);
    const space = spaceOf(this.dir);
    const fitted = this.appendIfItFits(records, bytes, space);
    if (!fitted) {
      const allowedBytes = reserveShare < 1 ? reserveShare * space.reserve : Infinity;
      if (this.spentBytes + bytes > allowedBytes) {
        this.refusedBytes = Math.max(this.refusedBytes, bytes);
        throw new DiskFull();
      }
      withReserve(this.dir, () => super.append(records));
    }
    this.size = this.selectSize();
    this.spentBytes = fitted ? 0 : this.spentBytes + bytes;

    // A flush lets the WAL use its space again. It may need the reserve too, so it must never have much to move.
    if (!fitted || this.unmovedBytes() > space.reserve / 4) this.flush();
    else this.flushSoon();
  }

  /** See `JournalFile.rewrite`. */
  rewrite(values: Iterable<[offset: number, value: string]>, onRebuild: () => void): void {
    const { db } = this.file;
    // Zeroing freed space removes the text even if there is no room for VACUUM, except for the
    // stray copies that SQLite leaves when it moves rows between pages.
    db.exec('PRAGMA file.secure_delete = ON; PRAGMA temp_store = FILE');
    const update = db.prepare('UPDATE journal SET value = ? WHERE position = ?');
    this.transact(() => {
      for (const [offset, value] of values) {
        update.run(Buffer.from(value), offset);
        db.exec(`PRAGMA file.application_id = ${NEEDS_REBUILD}`);
      }
    });
    if (this.file.value('PRAGMA file.application_id') !== NEEDS_REBUILD) return;
    onRebuild();
    db.exec('VACUUM file');
    if (!this.moveWal('TRUNCATE')) throw new Error(`Another program is reading ${this.path}.`);
    db.exec('PRAGMA file.application_id = 0');
  }

  /** To be called before the file is closed. */
  stop(): void {
    this.flush();
    clearTimeout(this.timer);
  }

  private appendIfItFits(records: readonly NewRecord[], bytes: number, space: Space): boolean {
    if (!this.fits(bytes, space)) return false;
    try {
      super.append(records);
      this.hasFailed = false;
    } catch (error) {
      if (!(error instanceof DiskFull)) throw error;
      this.hasFailed = true;
    }
    return !this.hasFailed;
  }

  /** Whether the disk can take a record and still keep its reserve, which this first makes whole again. */
  private fits(bytes: number, { free, maxFile, reserve }: Space): boolean {
    const missing = Math.max(0, reserve - reserveBytes(this.dir));
    if (missing > 0 && !fillReserve(this.dir, reserve)) return false;
    const needed = missing + this.unmovedBytes() + COPIES * bytes + SLACK_BYTES;
    return needed <= free && this.size + bytes + reserve <= maxFile;
  }

  /** How much the database file will grow at the next flush. */
  private unmovedBytes(): number {
    return Math.max(0, this.size - this.movedSize);
  }

  /** SQLite would go on writing to a file that has lost its name, and all of it would be gone at the next start. */
  private isInPlace(): boolean {
    return statSync(this.path, { throwIfNoEntry: false })?.ino === this.inode;
  }

  private flushSoon(): void {
    this.timer ??= setTimeout(() => this.flush(), FLUSH_MS).unref();
  }

  /** A flush waits for no reader, such as a backup. What a reader holds up is moved by a later flush. */
  private flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    try {
      if (this.moveWal('PASSIVE')) return;
    } catch {
      // The writes are safe in the WAL, and the append that led here must not be reported as failed.
    }
    this.flushSoon();
  }

  /** Moves the WAL into the database file, and says whether all of it was moved. */
  private moveWal(mode: 'PASSIVE' | 'TRUNCATE'): boolean {
    const [result] = withReserve(this.dir, () => this.file.db.prepare(`PRAGMA file.wal_checkpoint(${mode})`).all());
    this.movedSize = sizeOf(this.path) ?? 0;
    const { busy, log, checkpointed } = result as Record<'busy' | 'log' | 'checkpointed', number>;
    return !busy && checkpointed === log;
  }
}
