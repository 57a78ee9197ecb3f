import { EventEmitter, on } from 'node:events';
import { join } from 'node:path';
import { encode } from '../encode.js';
import { DiskFull, LogUnfit, type Reader, type SideChange, type SideLog } from '../port.js';
import type { Readers } from '../readers.js';
import { isDamage, isLackOfSpace, SqliteFile } from './file.js';

const SIDE_FILE = 'side.db';

/**
 * An exclusive lock spares the write-ahead log its `-shm` file, which a full disk could not take. A commit is not synced,
 * because that would hold up calls. It survives a killed process, and a power cut can lose only the latest ones.
 */
const SET_UP = `
  PRAGMA file.locking_mode = EXCLUSIVE; PRAGMA file.journal_mode = WAL; PRAGMA file.synchronous = NORMAL;
  PRAGMA wal_autocheckpoint = 64;
  CREATE TABLE IF NOT EXISTS file.side (key TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID`;

function open(path: string) {
  const file = new SqliteFile(path);
  try {
    file.db.exec(SET_UP);
    return {
      file,
      replace: file.db.prepare('REPLACE INTO side (key, value) VALUES (?, ?)'),
      remove: file.db.prepare('DELETE FROM side WHERE key = ?'),
      select: file.db.prepare('SELECT key, value FROM side'),
    };
  } catch (error) {
    file.close();
    throw error;
  }
}

/** The embedded side store, in a file of its own. Only this process uses it, so readers hear of changes in memory. */
export class SqliteSideLog implements SideLog {
  private readonly path: string;
  private readonly puts = new EventEmitter().setMaxListeners(0);
  private opened: ReturnType<typeof open> | undefined;
  private isClosed = false;
  /** The stored values count as the first put. */
  private position = 1;

  constructor(
    dir: string,
    private readonly readers: Readers,
  ) {
    this.path = join(dir, SIDE_FILE);
  }

  put(changes: readonly SideChange[]): Promise<void> {
    return new Promise((resolve) => {
      const records = encode('side', changes);
      this.transact(({ replace, remove }) => {
        for (const { key, value } of records) {
          if (value) replace.run(key, value);
          else remove.run(key);
        }
      });
      this.puts.emit('put', [...changes], ++this.position);
      resolve();
    });
  }

  read(...[onChanges, onFailure]: Parameters<SideLog['read']>): Reader {
    return this.readers.start(async (signal) => {
      // No handler may run before `read` has returned.
      await Promise.resolve();
      const rows = this.transact(({ select }) => select.all()) as { key: string; value: ArrayBuffer }[];
      const puts = on(this.puts, 'put', { signal }) as AsyncIterableIterator<Parameters<typeof onChanges>>;
      onChanges(
        rows.map(({ key, value }) => ({ key, value: Buffer.from(value).toString() })),
        this.position,
      );
      for await (const put of puts) onChanges(...put);
    }, onFailure);
  }

  end(): Promise<number> {
    return Promise.resolve(this.position);
  }

  close(): void {
    this.isClosed = true;
    this.opened?.file.close();
  }

  private transact<T>(work: (opened: ReturnType<typeof open>) => T): T {
    if (this.isClosed) throw new Error('The log is closed.');
    try {
      const { db } = (this.opened ??= open(this.path)).file;
      db.exec('BEGIN');
      const result = work(this.opened);
      db.exec('COMMIT');
      return result;
    } catch (error) {
      if (this.opened?.file.db.inTransaction) this.opened.file.db.exec('ROLLBACK');
      if (isLackOfSpace(error)) throw new DiskFull({ cause: error });
      if (!isDamage(error)) throw error;
      throw new LogUnfit(`${this.path} is damaged (${error.message}). Delete it and restart Skillog.`);
    }
  }
}
