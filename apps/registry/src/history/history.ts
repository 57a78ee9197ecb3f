import { rmSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { Refusal } from '#api';
import { type Commit, type CommitRecord, erasuresOf, type JournalEvent } from '#journal';
import { SqliteFile } from '#log';
import type { Logger } from '#telemetry';
import { Backlog } from './backlog.js';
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

const SELECT_LOCATIONS = 'SELECT org, seq, lineAt, lineBytes, bodyAt, bodyBytes FROM events';

const behind = () =>
  new Refusal('unavailable', 'The registry cannot write to its data folder or temporary folder. Is one full?');

const PARSED_COMMIT_BYTES = 4 * 1024 * 1024;

/** A call into SQLite costs more than a row does. */
const ROWS_PER_INSERT = 50;

/** Bounds what a try on a full disk costs. */
const COMMITS_PER_FLUSH = 2000;

/**
 * Every accepted commit, indexed, and on disk so that memory does not grow with it. It is a cache of the journal, made
 * anew at every start, so nothing that happens to the file between runs matters.
 */
export class History {
  readonly backlog = new Backlog();
  private readonly file: SqliteFile;
  private readonly texts: TextFile;
  private readonly statements = new Map<string, ReturnType<SqliteFile['db']['prepare']>>();
  private readonly inserts;
  private readonly commits = new LRUCache<number, StoredCommit>({ maxSize: PARSED_COMMIT_BYTES });
  private indexes: 'unasked' | 'refused' | 'built' = 'unasked';
  private wasFlushRefused = false;
  private hasLoggedFailure = false;

  constructor(
    private readonly path: string,
    private readonly logger: Logger,
  ) {
    rmSync(path, { force: true });
    this.file = new SqliteFile(path);
    const { db } = this.file;
    try {
      db.exec(`PRAGMA temp_store = FILE; PRAGMA file.journal_mode = MEMORY; PRAGMA file.synchronous = OFF;
        PRAGMA file.locking_mode = EXCLUSIVE; ${TABLES}`);
      this.texts = new TextFile(`${path}-texts`);
    } catch (error) {
      this.file.close();
      throw error;
    }
    this.inserts = { one: db.prepare(insertOf(1)), many: db.prepare(insertOf(ROWS_PER_INSERT)) };
  }

  /** Whether the cache lacks something. After a flush, that means that its disk has been full. */
  get isBehind(): boolean {
    return this.backlog.size > 0 || this.backlog.hasDropped || this.indexes === 'refused';
  }

  /** `partition` and `offset` say where the journal has the record. */
  add(record: CommitRecord, partition: number, offset: number): void {
    this.backlog.add(record, partition, offset);
  }

  /** Like `flush`, but once the disk has refused one, it leaves the costly next try to a reader or to the repair. */
  flushUnlessFull(): void {
    if (this.wasFlushRefused) this.backlog.trim();
    else this.flush();
  }

  /** False if the disk would not take the additions. They stay in the backlog, and the next flush tries again. */
  flush(): boolean {
    const { backlog } = this;
    while (backlog.size > 0) {
      this.wasFlushRefused = !this.transact(() => this.write(backlog.oldest(COMMITS_PER_FLUSH)));
      if (this.wasFlushRefused) {
        backlog.trim();
        return false;
      }
      backlog.remove(COMMITS_PER_FLUSH);
    }
    return true;
  }

  /** Sorting once after a replay is many times faster than keeping the indexes during it. */
  index(): boolean {
    if (this.indexes !== 'built') this.indexes = this.transact(() => this.file.db.exec(INDEXES)) ? 'built' : 'refused';
    return this.indexes === 'built';
  }

  /** `sql` must be fixed text, with every value among the parameters. */
  rows<T>(sql: string, ...parameters: Value[]): T[] {
    if (this.flush() && this.index() && !this.backlog.hasDropped) return this.prepared(sql).all(parameters) as T[];
    throw behind();
  }

  /** The events that `clauses` pick from the table `events`. Each is loaded only when the caller comes to it. */
  *events(clauses: string, ...parameters: Value[]): Generator<StoredEvent, undefined> {
    yield* this.load(this.rows<Location>(`${SELECT_LOCATIONS} ${clauses}`, ...parameters));
  }

  /**
   * The events of a command whose id the client chose; none if it has not been accepted. This works on a full disk too,
   * so that a revocation can carry an Idempotency-Key. Only an event with a body is refused then, because the body may
   * have been erased by a commit that the cache lacks.
   */
  eventsOfCommand(commandId: string): PastEvent[] {
    const clauses = 'WHERE command = ? ORDER BY seq';
    if (!this.isBehind && this.index()) return [...this.events(clauses, commandId)];
    const waiting = this.backlog.eventsOfCommand(commandId);
    if (waiting === undefined || waiting.some(({ body }) => body !== undefined)) throw behind();
    const stored = this.prepared(`${SELECT_LOCATIONS} ${clauses}`).all([commandId]) as Location[];
    return [...this.load(stored), ...waiting.map((event) => ({ event, bodyLine: undefined }))];
  }

  close(): void {
    this.texts.close();
    this.file.close();
    rmSync(this.path, { force: true });
  }

  private *load(locations: Location[]): Generator<StoredEvent, undefined> {
    for (const { org, seq, lineAt, lineBytes, bodyAt, bodyBytes } of locations) {
      const commit = this.commitAt(lineAt, lineBytes);
      const event = commit.events[seq - (commit.events[0]?.seq ?? 0)];
      if (event === undefined) throw new Error(`The history cache has lost event ${seq}`);
      const isKept = bodyAt !== null && !this.isErased(org, event.body ?? '');
      yield { commit, event, bodyLine: isKept ? this.texts.read(bodyAt, bodyBytes) : undefined };
    }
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
      this.texts.transact(() => {
        db.exec('BEGIN');
        work();
        db.exec('COMMIT');
      });
      if (this.indexes !== 'refused') this.hasLoggedFailure = false;
      return true;
    } catch (error) {
      if (db.inTransaction) db.exec('ROLLBACK');
      if (!this.hasLoggedFailure)
        this.logger.error({ err: error }, 'Cannot write the history cache; is its disk full?');
      this.hasLoggedFailure = true;
      return false;
    }
  }

  private prepared(sql: string) {
    const statement = this.statements.get(sql) ?? this.file.db.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
