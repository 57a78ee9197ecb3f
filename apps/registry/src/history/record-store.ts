import { closeSync, existsSync, ftruncateSync, openSync, readSync, statSync, writeSync } from 'node:fs';
import { endOffsets, isLackOfSpace, type JournalFile, type ReadOnlyLog, scan } from '#log';
import { checksumOf } from './index-file.js';

/** Where a store has a record. */
export interface Location {
  at: number;
  bytes: number;
}

export interface NewCopy {
  partition: number;
  offset: number;
  value: string;
}

/** Lets history read a journal record at once, which a decision needs since it cannot wait. */
export interface RecordStore {
  /** Whether a full disk has kept some records out. */
  readonly hasGaps: boolean;
  /** False if another program has deleted the store's own file. */
  readonly isIntact: boolean;
  add<T extends NewCopy>(records: T[]): [T, Location][];
  /** Undefined if a full disk has kept the record out. */
  read(location: Location): string | undefined;
  /** Replaces records with shorter ones, and leaves no trace of the old. */
  rewrite(records: Iterable<[Location, string]>, onRebuild: () => void): void;
  /** Resolves to what a checkpoint must hold to open the store again as it is now. */
  snapshot(): Promise<CopiesSnapshot | undefined>;
  close(): void;
}

/** On the embedded log, records are read from the journal itself. */
export class JournalRecords implements RecordStore {
  readonly hasGaps = false;
  readonly isIntact = true;

  constructor(private readonly journal: JournalFile) {}

  add = <T extends NewCopy>(records: T[]) =>
    records.map((each): [T, Location] => [each, { at: each.offset, bytes: 0 }]);
  read = ({ at }: Location) => this.journal.valueAt(at);
  snapshot = () => Promise.resolve(undefined);
  close = () => undefined;

  rewrite(records: Iterable<[Location, string]>, onRebuild: () => void): void {
    function* byOffset(): Generator<[number, string]> {
      for (const [{ at }, value] of records) yield [at, value];
    }
    this.journal.rewrite(byOffset(), onRebuild);
  }
}

export interface CopiesSnapshot {
  size: number;
  checksum: number;
}

/** A start checks this much of the file's end. Each record is checked again when it is read. */
const CHECKED_BYTES = 16 * 1024 * 1024;

const checksumOfEnd = (path: string, size: number) => checksumOf(path, Math.max(0, size - CHECKED_BYTES), size);

/** On Kafka, records are copied into a file one after another. Rows in SQLite cost six times more. */
export class CopiedRecords implements RecordStore {
  /** The records that the disk had no room for, by their place in the file. */
  private readonly gaps = new Map<number, { partition: number; offset: number }>();
  private isClosed = false;

  static create(path: string, log: ReadOnlyLog, stopping: AbortSignal): CopiedRecords {
    return new CopiedRecords(path, openSync(path, 'w+', 0o600), 0, log, stopping);
  }

  /** Throws unless the file holds what the snapshot says. Whatever was added later is cut off. */
  static async open(path: string, { size, checksum }: CopiesSnapshot, log: ReadOnlyLog, stopping: AbortSignal) {
    if (statSync(path).size < size || (await checksumOfEnd(path, size)) !== checksum) {
      throw new Error(`${path} has changed since it was saved`);
    }
    const descriptor = openSync(path, 'r+');
    ftruncateSync(descriptor, size);
    return new CopiedRecords(path, descriptor, size, log, stopping);
  }

  private constructor(
    private readonly path: string,
    private readonly descriptor: number,
    private size: number,
    private readonly log: ReadOnlyLog,
    private readonly stopping: AbortSignal,
  ) {}

  get hasGaps(): boolean {
    return this.gaps.size > 0;
  }

  get isIntact(): boolean {
    return existsSync(this.path);
  }

  add<T extends NewCopy>(records: T[]): [T, Location][] {
    const start = this.size;
    const content = Buffer.allocUnsafe(records.reduce((sum, { value }) => sum + Buffer.byteLength(value), 0));
    const added = records.map((record): [T, Location] => {
      const location = { at: this.size, bytes: content.write(record.value, this.size - start) };
      this.size += location.bytes;
      return [record, location];
    });
    if (!this.write(content, start))
      for (const [{ partition, offset }, { at }] of added) this.gaps.set(at, { partition, offset });
    return added;
  }

  read({ at, bytes }: Location): string | undefined {
    if (this.gaps.has(at)) return undefined;
    const buffer = Buffer.allocUnsafe(bytes);
    return buffer.toString('utf8', 0, readSync(this.descriptor, buffer, 0, bytes, at));
  }

  /** The rest of each record's place is filled with blank lines, which a reader ignores. */
  rewrite(records: Iterable<[Location, string]>): void {
    for (const [{ at, bytes }, value] of records) {
      const content = Buffer.alloc(bytes, '\n');
      content.write(value);
      if (!this.write(content, at)) throw new Error(`There is no room to write to ${this.path}.`);
    }
  }

  async snapshot(): Promise<CopiesSnapshot> {
    const { size } = this;
    await this.fillGaps();
    return { size, checksum: await checksumOfEnd(this.path, size) };
  }

  close(): void {
    if (!this.isClosed) closeSync(this.descriptor);
    this.isClosed = true;
  }

  /** Reads the missing records from the journal again. Throws if the disk is still full. */
  private async fillGaps(): Promise<void> {
    if (!this.hasGaps) return;
    const places = new Map<string, number>();
    const ends = await endOffsets(this.log, 'journal');
    const starts = [...ends];
    for (const [at, { partition, offset }] of this.gaps) {
      places.set(`${partition} ${offset}`, at);
      starts[partition] = Math.min(offset, starts[partition] ?? 0);
    }
    const fill = (partition: number, value: string | null, offset: number) => {
      const at = places.get(`${partition} ${offset}`);
      if (at === undefined) return;
      if (this.isClosed || !this.write(Buffer.from(value ?? ''), at)) throw new Error(`${this.path} has no room.`);
      this.gaps.delete(at);
    };
    await scan(this.log, 'journal', ends, fill, starts, this.stopping);
  }

  /** False if the disk is full. */
  private write(content: Buffer, at: number): boolean {
    try {
      for (let done = 0; done < content.length;) {
        done += writeSync(this.descriptor, content, done, content.length - done, at + done);
      }
      return true;
    } catch (error) {
      if (isLackOfSpace(error)) return false;
      throw error;
    }
  }
}
