import { rmSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { Refusal } from '#api';
import type { Logger } from '#http';
import { type Commit, type CommitRecord, erasuresOf, type JournalEvent } from '#journal';
import { SqliteFile } from '#log';
import { INDEXES, insertOf, ROW_WIDTH, rowOf, TABLES, type Value } from './event-table.js';
import { type Extent, TextFile } from './text-file.js';

export interface PastEvent {
  event: JournalEvent;
  /** Undefined if the event has no body, or it has been erased. */
  bodyLine: string | undefined;
}

export interface StoredEvent extends PastEvent {
  commit: StoredCommit;
}

interface StoredCommit {
  line: string;
  events: JournalEvent[];
}

interface Location {
  org: string;
  seq: number;
  lineAt: number;
  lineBytes: number;
  bodyAt: number | null;
  bodyBytes: number;
}

const PARSED_COMMIT_BYTES = 4 * 1024 * 1024;

/** A call into SQLite costs more than a row does. */
const ROWS_PER_INSERT = 50;

/** Bounds what a failed try costs, or a replay onto a full disk would take quadratic time. */
const COMMITS_PER_FLUSH = 2000;

/**
 * Every accepted commit, indexed, and on disk so that memory does not grow with it. It is a cache of the journal, made
 * anew at every start, so nothing that happens to the file between runs matters.
 */
export class History {
  private readonly file: SqliteFile;
  private readonly texts: TextFile;
  private readonly statements = new Map<string, ReturnType<SqliteFile['db']['prepare']>>();
  private readonly inserts;
  private readonly commits = new LRUCache<number, StoredCommit>({ maxSize: PARSED_COMMIT_BYTES });
  private readonly unwritten: CommitRecord[] = [];
  private isIndexed = false;
  private isFailing = false;

  constructor(
    private readonly path: string,
    private readonly logger: Logger,
  ) {
    rmSync(path, { force: true });
    this.texts = new TextFile(`${path}-texts`);
    this.file = new SqliteFile(path);
    const { db } = this.file;
    db.exec(`PRAGMA temp_store = FILE; PRAGMA file.journal_mode = MEMORY; PRAGMA file.synchronous = OFF;
      PRAGMA file.locking_mode = EXCLUSIVE; ${TABLES}`);
    this.inserts = { one: db.prepare(insertOf(1)), many: db.prepare(insertOf(ROWS_PER_INSERT)) };
  }

  add(record: CommitRecord): void {
    this.unwritten.push(record);
  }

  /** False if the disk would not take the additions. They are kept, and the next flush tries again. */
  flush(): boolean {
    while (this.unwritten.length > 0) {
      if (!this.transact(() => this.write(this.unwritten.slice(0, COMMITS_PER_FLUSH)))) return false;
      this.unwritten.splice(0, COMMITS_PER_FLUSH);
    }
    return true;
  }

  /** Sorting once after a replay is many times faster than keeping the indexes during it. */
  index(): boolean {
    return (this.isIndexed ||= this.transact(() => this.file.db.exec(INDEXES)));
  }

  /** `sql` must be fixed text, with every value among the parameters. */
  rows<T>(sql: string, ...parameters: Value[]): T[] {
    if (this.flush() && this.index()) return this.prepared(sql).all(parameters) as T[];
    throw new Refusal('unavailable', 'The registry cannot write to its data folder or temporary folder. Is one full?');
  }

  /** The events that `clauses` pick from the table `events`. Each is loaded only when the caller comes to it. */
  *events(clauses: string, ...parameters: Value[]): Generator<StoredEvent, undefined> {
    const sql = `SELECT org, seq, lineAt, lineBytes, bodyAt, bodyBytes FROM events ${clauses}`;
    for (const { org, seq, lineAt, lineBytes, bodyAt, bodyBytes } of this.rows<Location>(sql, ...parameters)) {
      const commit = this.commitAt(lineAt, lineBytes);
      const event = commit.events[seq - (commit.events[0]?.seq ?? 0)];
      if (event === undefined) throw new Error(`The history cache has lost event ${seq}`);
      const isKept = bodyAt !== null && !this.isErased(org, event.body ?? '');
      yield { commit, event, bodyLine: isKept ? this.texts.read(bodyAt, bodyBytes) : undefined };
    }
  }

  /** The events of a command whose id the client chose; none if it has not been accepted. */
  eventsOfCommand(commandId: string): PastEvent[] {
    return [...this.events('WHERE command = ? ORDER BY rowid', commandId)];
  }

  close(): void {
    this.texts.close();
    this.file.close();
    rmSync(this.path, { force: true });
  }

  private isErased(org: string, hash: string): boolean {
    return this.rows('SELECT 1 FROM erased WHERE org = ? AND hash = ?', org, hash).length > 0;
  }

  private commitAt(at: number, bytes: number): StoredCommit {
    const cached = this.commits.get(at);
    if (cached) return cached;
    const line = this.texts.read(at, bytes);
    const commit = { line, events: (JSON.parse(line) as Commit).events };
    this.commits.set(at, commit, { size: bytes });
    return commit;
  }

  private write(records: readonly CommitRecord[]): void {
    const texts: string[] = [];
    const place = (text: string | undefined) => (text === undefined ? -1 : texts.push(text) - 1);
    const entries = records.flatMap(({ commit: { org, events }, line, bodies }) => {
      const lineIndex = place(line);
      return events.map((event) => ({ org, event, lineIndex, bodyIndex: place(bodies.get(event.body ?? '')) }));
    });
    const extents = this.texts.append(texts);

    let values: Value[] = [];
    for (const { org, event, lineIndex, bodyIndex } of entries) {
      for (const hash of erasuresOf(event))
        this.prepared('INSERT OR IGNORE INTO erased VALUES (?, ?)').run([org, hash]);
      values.push(...rowOf(org, event, extents[lineIndex] as Extent, extents[bodyIndex]));
      if (values.length < ROWS_PER_INSERT * ROW_WIDTH) continue;
      this.inserts.many.run(values);
      values = [];
    }
    for (let i = 0; i < values.length; i += ROW_WIDTH) this.inserts.one.run(values.slice(i, i + ROW_WIDTH));
  }

  private transact(work: () => void): boolean {
    const { db } = this.file;
    try {
      db.exec('BEGIN');
      work();
      db.exec('COMMIT');
      this.isFailing = false;
    } catch (error) {
      if (db.inTransaction) db.exec('ROLLBACK');
      if (!this.isFailing) this.logger.error({ err: error }, 'Cannot write the history cache; it waits in memory');
      this.isFailing = true;
    }
    return !this.isFailing;
  }

  private prepared(sql: string) {
    const statement = this.statements.get(sql) ?? this.file.db.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
