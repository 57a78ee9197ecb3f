import { createReadStream, rmSync, statSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { SqliteFile } from '#log';

export type Value = string | number | null;

/** A call into SQLite costs more than a row does. */
const ROWS_PER_INSERT = 25;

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

/**
 * A SQLite file that changes only in `commit`. In between, new rows stay in memory in an open
 * transaction, where queries see them. So after a crash the file is just as its last checksum says,
 * and on a full disk it goes on working. SQLite has no checksums of its own.
 */
export class IndexFile {
  /** Whether the disk refused the last commit. */
  isUnsaved = false;
  private readonly file: SqliteFile;
  private readonly statements = new Map<string, ReturnType<SqliteFile['db']['prepare']>>();
  /** The changes since the last commit, to be made again if the next one fails. */
  private uncommitted: (() => void)[] = [];
  private stamp: string;

  /** Replaces whatever is at the path with an empty index. */
  static create(path: string, schema: string): IndexFile {
    rmSync(path, { force: true });
    const index = new IndexFile(path);
    index.change(() => index.file.db.exec(schema));
    return index;
  }

  /** Throws unless the file is as it was at the commit that gave this checksum. */
  static async open(path: string, checksum: number): Promise<IndexFile> {
    if ((await checksumOf(path)) !== checksum) throw new Error(`${path} has changed since it was saved`);
    return new IndexFile(path);
  }

  private constructor(private readonly path: string) {
    this.file = new SqliteFile(path);
    this.file.db.exec(`PRAGMA file.page_size = 16384; PRAGMA file.journal_mode = MEMORY;
      PRAGMA file.synchronous = OFF; PRAGMA cache_spill = OFF; BEGIN`);
    this.stamp = this.currentStamp();
  }

  /** False if another program has deleted the file or written to it. */
  get isIntact(): boolean {
    return this.stamp === this.currentStamp();
  }

  insert(table: string, rows: readonly Value[][]): void {
    for (let i = 0; i < rows.length; i += ROWS_PER_INSERT) {
      const some = rows.slice(i, i + ROWS_PER_INSERT);
      const places = Array<string>(some.length).fill(`(${some[0]?.map(() => '?').join() ?? ''})`);
      // With OR FAIL, SQLite need not copy each page that it changes in order to undo the statement.
      const statement = this.prepared(`INSERT OR FAIL INTO ${table} VALUES ${places.join()}`);
      const values = ([] as Value[]).concat(...some);
      this.change(() => statement.run(values));
    }
  }

  /** `sql` must be fixed text, with every value among the parameters. */
  query<T>(sql: string, parameters: Value[]): T[] {
    return this.prepared(sql).all(parameters) as T[];
  }

  /** Writes the new rows to the file before it returns, and resolves to the file's checksum. */
  async commit(): Promise<number> {
    const { db } = this.file;
    this.requireIntact();
    try {
      db.exec('COMMIT');
      this.uncommitted = [];
    } finally {
      if (db.inTransaction) db.exec('ROLLBACK');
      this.stamp = this.currentStamp();
      this.isUnsaved = this.uncommitted.length > 0;
      db.exec('BEGIN');
      for (const redo of this.uncommitted) redo();
    }
    const checksum = await checksumOf(this.path);
    this.requireIntact();
    return checksum;
  }

  /** Drops the rows that were not committed. */
  close(): void {
    this.file.close();
  }

  private change(make: () => void): void {
    make();
    this.uncommitted.push(make);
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
