import { createReadStream, rmSync, statSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { SqliteFile } from '#log';

export type Value = string | number | null;

/** A call into SQLite costs more than a row does. */
const ROWS_PER_INSERT = 25;

/** A checkpoint holds up to this many new rows itself. With more, they are written to the file. */
const MAX_PENDING_ROWS = 5000;

const CHUNK_BYTES = 4 * 1024 * 1024;

/** The CRC-32 of a file, or of its bytes from `start` up to `end`. */
export async function checksumOf(path: string, start = 0, end = Infinity): Promise<number> {
  let checksum = 0;
  if (start === end) return checksum;
  for await (const chunk of createReadStream(path, { start, end: end - 1, highWaterMark: CHUNK_BYTES })) {
    checksum = crc32(chunk as Buffer, checksum);
  }
  return checksum;
}

export interface IndexSnapshot {
  /** That of the whole file, because SQLite has no checksums of its own. */
  checksum: number;
  /** The rows that the file lacks. */
  pending: [table: string, rows: readonly Value[][]][];
}

/**
 * A SQLite file that seldom changes. New rows stay in memory in an open transaction, where queries
 * see them, and a snapshot holds them until there are many. So after a crash the file is just as the
 * last snapshot says, and on a full disk the index goes on working.
 */
export class IndexFile {
  /** Whether the disk refused the last commit. */
  isUnsaved = false;
  private readonly file: SqliteFile;
  private readonly statements = new Map<string, ReturnType<SqliteFile['db']['prepare']>>();
  private pending: IndexSnapshot['pending'] = [];
  private deletion = '';
  private checksum = 0;
  private stamp: string;

  /** Replaces whatever is at the path with an empty index. */
  static create(path: string, schema: string): IndexFile {
    rmSync(path, { force: true });
    return new IndexFile(path, schema);
  }

  /** Throws unless the file is as it was when the snapshot was taken. */
  static async open(path: string, { checksum, pending }: IndexSnapshot): Promise<IndexFile> {
    if ((await checksumOf(path)) !== checksum) throw new Error(`${path} has changed since it was saved`);
    const index = new IndexFile(path, '');
    index.checksum = checksum;
    for (const [table, rows] of pending) index.insert(table, rows);
    return index;
  }

  /** `schema` makes the tables that the file lacks. */
  private constructor(
    private readonly path: string,
    private schema: string,
  ) {
    this.file = new SqliteFile(path);
    this.file.db.exec(`PRAGMA file.page_size = 16384; PRAGMA file.journal_mode = MEMORY;
      PRAGMA file.synchronous = OFF; PRAGMA file.secure_delete = ON; PRAGMA cache_spill = OFF;
      BEGIN; ${schema}`);
    this.stamp = this.currentStamp();
  }

  /** False if another program has deleted the file or written to it, or a commit was left half done. */
  get isIntact(): boolean {
    return this.stamp === this.currentStamp();
  }

  insert(table: string, rows: readonly Value[][]): void {
    for (let i = 0; i < rows.length; i += ROWS_PER_INSERT) {
      const some = rows.slice(i, i + ROWS_PER_INSERT);
      const places = Array<string>(some.length).fill(`(${some[0]?.map(() => '?').join() ?? ''})`);
      // With OR FAIL, SQLite need not copy each page that it changes in order to undo the statement.
      const statement = this.prepared(`INSERT OR FAIL INTO ${table} VALUES ${places.join()}`);
      statement.run(([] as Value[]).concat(...some));
    }
    if (rows.length > 0) this.pending.push([table, rows]);
  }

  /** A snapshot can only add rows to the file, so after this the next one writes to it. */
  deleteAtCommit(tableAndCondition: string): void {
    this.deletion = `DELETE FROM ${tableAndCondition};`;
  }

  /** `sql` must be fixed text, with every value among the parameters. */
  query<T>(sql: string, parameters: Value[]): T[] {
    return this.prepared(sql).all(parameters) as T[];
  }

  /** Holds the rows that were inserted before this call. `commits` writes them to the file, however few. */
  async snapshot(commits: boolean): Promise<IndexSnapshot> {
    this.requireIntact();
    const count = this.pending.reduce((sum, [, rows]) => sum + rows.length, 0);
    if (this.schema + this.deletion === '' && count <= (commits ? 0 : MAX_PENDING_ROWS)) {
      return { checksum: this.checksum, pending: [...this.pending] };
    }
    try {
      this.commit();
    } catch (error) {
      // On a file system that copies on write, a full disk can also keep SQLite from undoing its writes.
      if ((await checksumOf(this.path)) !== this.checksum) this.stamp = 'damaged';
      throw error;
    }
    this.checksum = await checksumOf(this.path);
    this.requireIntact();
    return { checksum: this.checksum, pending: [] };
  }

  /** Drops the rows that were not committed. */
  close(): void {
    this.file.close();
  }

  /** If the disk refuses the commit, the transaction is lost, so its changes are made again. */
  private commit(): void {
    const { db } = this.file;
    this.isUnsaved = true;
    try {
      db.exec(`${this.deletion} COMMIT`);
      [this.schema, this.deletion, this.pending, this.isUnsaved] = ['', '', [], false];
    } finally {
      if (db.inTransaction) db.exec('ROLLBACK');
      this.stamp = this.currentStamp();
      db.exec(`BEGIN; ${this.schema}`);
      for (const [table, rows] of this.pending.splice(0)) this.insert(table, rows);
    }
  }

  private requireIntact(): void {
    if (!this.isIntact) throw new Error(`Another program has changed ${this.path}.`);
  }

  private currentStamp(): string {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : '';
  }

  private prepared(sql: string) {
    const statement = this.statements.get(sql) ?? this.file.db.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
