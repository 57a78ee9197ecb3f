import { EventEmitter, once } from 'node:events';
import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import {
  type JournalFile,
  LogUnfit,
  type Log,
  type NewRecord,
  type Reader,
  type ReadOnlyLog,
  type Subscription,
  type Topic,
} from '../port.js';
import { Readers } from '../readers.js';
import { isDamage, type SqliteFile } from './file.js';
import { JournalTable } from './journal-table.js';
import { damaged, FORMER_CACHE_FILE, JOURNAL_FILE, openJournal } from './layout.js';
import { MemoryTable } from './memory-table.js';
import { withReserve } from './reserve.js';
import { SqliteSideLog } from './side-log.js';
import { Table } from './table.js';

/** The embedded log, with one partition. The caller holds the folder's lock. */
export function openSqliteLog(dir: string): Log {
  const path = join(dir, JOURNAL_FILE);
  const file = withReserve(dir, () => openJournal(path));
  rmSync(join(dir, FORMER_CACHE_FILE), { force: true });
  return new SqliteLog(path, file, new JournalTable(file, path));
}

/**
 * The journal as it is now. This takes no lock, so a server may go on appending. It reads in one
 * transaction, or a server that stops meanwhile could remove text whose erasure lies past the end.
 */
export function readSqliteLog(dir: string): ReadOnlyLog {
  const path = join(dir, JOURNAL_FILE);
  const file = openJournal(path, 'read');
  file.db.exec('BEGIN');
  return new SqliteLog(path, file, new Table(file, path));
}

class SqliteLog implements Log {
  readonly partitions = 1;
  readonly side: SqliteSideLog;
  readonly journalFile: JournalFile | undefined;
  private readonly tables: Partial<Record<Topic, Table | MemoryTable>>;
  /** Undefined in a log that is only read. */
  private readonly writable: JournalTable | undefined;
  private readonly appends = new EventEmitter().setMaxListeners(0);
  private readonly readers = new Readers();
  private closing?: Promise<void>;

  constructor(
    private readonly path: string,
    private readonly file: SqliteFile,
    journal: Table,
  ) {
    const writable = journal instanceof JournalTable ? journal : undefined;
    this.writable = writable;
    this.side = new SqliteSideLog(dirname(path), this.readers);
    this.tables = { journal, model: writable && new MemoryTable() };
    this.journalFile = writable && {
      valueAt: (offset) => this.namingDamage(() => writable.valuesFrom(offset, 1).join()),
      rewrite: (...args) => this.namingDamage(() => writable.rewrite(...args)),
    };
  }

  append(topic: Topic, partition: number, records: readonly NewRecord[], reserveShare?: number): Promise<void> {
    return new Promise((resolve) => {
      const table = this.table(topic, partition);
      this.namingDamage(() =>
        table instanceof JournalTable ? table.append(records, reserveShare) : table.append(records),
      );
      this.appends.emit(topic);
      resolve();
    });
  }

  isDiskFull(): boolean {
    return !this.closing && this.writable?.isDiskFull() === true;
  }

  read(topic: Topic, subscription: Subscription): Reader {
    return this.readers.start((stopped) => this.deliver(topic, subscription, stopped), subscription.onFailure);
  }

  recordAt(partition: number, offset: number): Promise<string | null> {
    return new Promise((resolve) => {
      resolve(this.namingDamage(() => this.table('journal', partition).valuesFrom(offset, 1)[0] ?? null));
    });
  }

  endOffset(topic: Topic, partition: number): number {
    return this.table(topic, partition).end;
  }

  close(): Promise<void> {
    return (this.closing ??= this.readers.stopAll().then(() => {
      this.writable?.stop();
      this.file.close();
      this.side.close();
    }));
  }

  private table(topic: Topic, partition: number): Table | MemoryTable {
    if (this.closing) throw new Error('The log is closed.');
    if (partition !== 0) throw new RangeError(`The log has no partition ${partition}.`);
    const table = this.tables[topic];
    if (!table) throw new Error(`This log has no ${topic} topic.`);
    return table;
  }

  private async deliver(topic: Topic, { from, onBatch }: Subscription, stopped: AbortSignal): Promise<void> {
    const table = this.table(topic, 0);
    let offset = from[0] ?? 0;
    if (offset > table.end) {
      throw new LogUnfit(
        `The ${topic} in ${dirname(this.path)} ends at offset ${table.end}, but ${offset} is wanted. ` +
          'If it was replaced by an older copy, restart Skillog.',
      );
    }
    for (;;) {
      if (offset === table.end) await once(this.appends, topic, { signal: stopped });
      // Lets requests in between batches, and lets appends of the same turn share one batch.
      await setImmediate();
      if (stopped.aborted) return;
      if (offset === table.end) continue;
      const values = this.namingDamage(() => table.valuesFrom(offset));
      const batch = { partition: 0, offset, values };
      offset += values.length;
      await onBatch(batch);
    }
  }

  private namingDamage<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw isDamage(error) ? damaged(this.path, error.message) : error;
    }
  }
}
