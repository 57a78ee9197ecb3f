import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { LogUnfit } from '../port.js';
import { hasCode, isDamage, sizeOf, SqliteFile } from './file.js';
import { RESERVE_FILE } from './reserve.js';

export const JOURNAL_FILE = 'journal.db';

/** A folder from an earlier release may have this cache. It holds skills' text, so a start deletes it. */
export const FORMER_CACHE_FILE = 'log-cache.db';

/** The `user_version` of journal.db. Every later release must go on reading this layout. */
const JOURNAL_VERSION = 1;
const JOURNAL_WAIT_MS = 2000;

/** A larger file is checked only as it is read, so that a start does not grow with history. */
const MAX_CHECKED_BYTES = 64 * 1024 * 1024;

/** `position` is the offset: it counts from 0 without holes. `value` is UTF-8. */
const CREATE_TABLE = 'CREATE TABLE file.journal (position INTEGER PRIMARY KEY, key TEXT NOT NULL, value BLOB NOT NULL)';

export function damaged(path: string, detail: string): LogUnfit {
  return new LogUnfit(`${path} is damaged (${detail}). Move its folder aside and restore a backup.`);
}

/**
 * Refuses a folder that has lost its journal. Such a folder shows itself by a file that is only ever made after the
 * journal: one of the log's, or one of the caller's `laterFiles`. The lock, the history index and the checkpoints prove
 * nothing, since services on Kafka make them too.
 */
export function requireJournal(dir: string, laterFiles: readonly string[]): void {
  const path = join(dir, JOURNAL_FILE);
  if (existsSync(path)) return;
  const names = [...laterFiles, `${JOURNAL_FILE}-wal`, `${JOURNAL_FILE}-shm`, FORMER_CACHE_FILE, RESERVE_FILE];
  const left = names.filter((name) => existsSync(join(dir, name)));
  if (left.length === 0) return;
  throw new LogUnfit(
    `${path} is missing, but the folder has been used: it holds ${left.join(', ')}. ` +
      'Put the file back, or restore a backup into a new folder with `skillog load`. ' +
      'To start afresh with an empty registry, move this folder aside or name a new one with --data.',
  );
}

export function openJournal(path: string, access: 'read' | 'write' = 'write'): SqliteFile {
  // SQLite would take either of these for a new database, and delete the write-ahead log beside it.
  const size = sizeOf(path);
  if (size === 0) throw damaged(path, 'it is empty');
  if (size === undefined && sizeOf(`${path}-wal`)) throw damaged(path, 'only its -wal file is left');
  if (size === undefined && access === 'read')
    throw new LogUnfit(`There is no ${path}. Check --data, or give --kafka.`);
  if (size === undefined) createJournal(path);

  let file: SqliteFile | undefined;
  try {
    file = new SqliteFile(path, JOURNAL_WAIT_MS, access);
    check(file, path);
    if (access === 'write') file.db.exec('PRAGMA file.journal_mode = WAL; PRAGMA file.synchronous = FULL');
    return file;
  } catch (error) {
    file?.close();
    if (hasCode(error, /^SQLITE_(CANTOPEN|READONLY)/)) {
      throw new LogUnfit(`Cannot open ${path}. Even to read it, this user must be allowed to write to its folder.`);
    }
    throw isDamage(error) ? damaged(path, error.message) : error;
  }
}

/** The file is built under another name, so that a crash here cannot leave something that looks like a damaged journal. */
function createJournal(path: string): void {
  const draft = `${path}.new`;
  rmSync(draft, { force: true });
  const file = new SqliteFile(draft);
  try {
    file.db.exec(`BEGIN; ${CREATE_TABLE}; PRAGMA file.user_version = ${JOURNAL_VERSION}; COMMIT`);
  } finally {
    file.close();
  }
  renameSync(draft, path);
}

function check(file: SqliteFile, path: string): void {
  const version = Number(file.value('PRAGMA file.user_version'));
  if (version > JOURNAL_VERSION) {
    throw new LogUnfit(`${path} was written by a newer Skillog (layout ${version}). Upgrade Skillog to open it.`);
  }
  const columns = file.value(`SELECT group_concat(name) FROM pragma_table_info('journal', 'file')`);
  if (version !== JOURNAL_VERSION || columns !== 'position,key,value') throw damaged(path, 'it holds no journal');
  if ((sizeOf(path) ?? 0) > MAX_CHECKED_BYTES) return;
  if (file.value('PRAGMA file.quick_check(1)') !== 'ok') throw damaged(path, "it fails SQLite's integrity check");
  if (file.value('SELECT count(*) - coalesce(max(position) + 1, 0) FROM journal') !== 0) {
    throw damaged(path, 'records are missing');
  }
}
