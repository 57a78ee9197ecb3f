import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import Database from 'libsql';
import { DiskFull } from '../port.js';

/**
 * One SQLite file, under the schema name `file`. It is attached to an in-memory database because libsql's `close`
 * keeps a file open until its last prepared statement is garbage-collected, while DETACH lets go at once.
 */
export class SqliteFile {
  readonly db: Database.Database = new Database(':memory:');

  /** `waitMs` is how long a statement waits for another process's lock. To `write` creates a missing file. */
  constructor(path: string, waitMs = 0, access: 'read' | 'write' = 'write') {
    // SQLite gives its side files the mode of this one. An existing file is left unopened: closing any descriptor
    // of it would drop the locks that this process holds on it.
    if (access === 'write' && !existsSync(path)) {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      writeFileSync(path, '', { flag: 'a', mode: 0o600 });
    }
    this.db.exec(`PRAGMA busy_timeout = ${waitMs}`);
    this.db.prepare('ATTACH ? AS file').run(access === 'read' ? `${pathToFileURL(path).href}?mode=ro` : resolve(path));
  }

  /** The first column of the first row. */
  value(sql: string): unknown {
    return this.db.prepare(sql).pluck().all()[0];
  }

  close(): void {
    try {
      if (this.db.inTransaction) this.db.exec('ROLLBACK');
      this.db.exec('DETACH file');
    } catch (error) {
      // SQLite may read the file again to detach it. A damaged one must still be closed and replaced.
      if (!isDamage(error)) throw error;
    } finally {
      this.db.close();
    }
  }
}

export const sizeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.size;

export function hasCode(error: unknown, codes: RegExp): error is Error {
  return error instanceof Error && 'code' in error && codes.test(String(error.code));
}

export const isDamage = (error: unknown): error is Error => hasCode(error, /^SQLITE_(CORRUPT|NOTADB)/);

/** A quota or a file size limit shows as a failed write. */
export const isLackOfSpace = (error: unknown): error is Error =>
  error instanceof DiskFull || hasCode(error, /^(ENOSPC|EDQUOT|EFBIG|SQLITE_(FULL|IOERR_WRITE|IOERR_SHMSIZE))$/);
