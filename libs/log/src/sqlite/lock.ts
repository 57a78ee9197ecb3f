import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { LogUnfit } from '../port.js';
import { hasCode, SqliteFile } from './file.js';

const LOCK_FILE = 'lock';

/** If two servers start together, this wait lets one of them get the lock instead of neither. */
const LOCK_WAIT_MS = 250;

/** Keeps each lock from the garbage collector, even if its owner drops the function that releases it. */
const held = new Set<SqliteFile>();

/** Creates the folder and holds it until the returned function is called or the process ends, however it ends. */
export function lockFolder(dir: string): () => void {
  let lock: SqliteFile;
  try {
    lock = take(dir);
  } catch (error) {
    if (!hasCode(error, /^SQLITE_(CORRUPT|NOTADB|ERROR|READONLY)/)) throw error;
    // A damaged lock file is emptied in place. With a new file, two servers could lock one file each.
    truncateSync(join(dir, LOCK_FILE));
    lock = take(dir);
  }
  held.add(lock);
  return () => {
    if (held.delete(lock)) lock.close();
  };
}

function take(dir: string): SqliteFile {
  let file: SqliteFile | undefined;
  try {
    file = new SqliteFile(join(dir, LOCK_FILE), LOCK_WAIT_MS);
    // The write is never committed. It fails on a file that SQLite takes for read-only, and would not lock.
    file.db.exec('PRAGMA file.journal_mode = MEMORY; BEGIN EXCLUSIVE; PRAGMA file.user_version = 1');
    return file;
  } catch (error) {
    file?.close();
    if (!hasCode(error, /^SQLITE_BUSY/)) throw error;
    throw new LogUnfit(`Another Skillog server is using ${dir}. Stop it, or give this one another data folder.`);
  }
}
