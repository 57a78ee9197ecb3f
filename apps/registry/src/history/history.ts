import { rmSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { Refusal } from '#api';
import { type Commit, type CommitRecord, erasuresOf, type JournalEvent } from '#journal';
import { SqliteFile } from '#log';

export interface PastEvent {
  event: JournalEvent;
  /** Undefined if the event has no body, or it has been erased. */
  bodyLine: string | undefined;
}

type Parameter = string | number | null;

/** `shared` marks the events that a follower must hear of. `command` is set only where the client chose the id. */
const LAYOUT = `
  PRAGMA file.journal_mode = MEMORY;
  PRAGMA file.synchronous = OFF;
  CREATE TABLE file.commits (id INTEGER PRIMARY KEY, line TEXT);
  CREATE TABLE file.events (
    org TEXT, seq INTEGER, commit_id INTEGER, type TEXT, time TEXT, actor TEXT, command TEXT,
    skill TEXT, version INTEGER, label TEXT, shared INTEGER, body_hash TEXT, body TEXT);
  CREATE INDEX file.by_seq ON events (org, seq);
  CREATE INDEX file.by_skill ON events (org, skill, seq) WHERE skill IS NOT NULL;
  CREATE INDEX file.by_version ON events (org, skill, version) WHERE version IS NOT NULL;
  CREATE INDEX file.by_command ON events (command) WHERE command IS NOT NULL;
`;

const PARSED_COMMIT_BYTES = 4 * 1024 * 1024;

/**
 * Every accepted commit, indexed, and on disk so that memory does not grow with it. It is a cache of the journal, made
 * anew at every start, so nothing that happens to the file between runs matters.
 */
export class History {
  private readonly file: SqliteFile;
  private readonly statements = new Map<string, ReturnType<SqliteFile['db']['prepare']>>();
  private readonly commits = new LRUCache<number, Commit>({ maxSize: PARSED_COMMIT_BYTES });
  private unwritten: CommitRecord[] = [];

  constructor(private readonly path: string) {
    rmSync(path, { force: true });
    this.file = new SqliteFile(path);
    this.file.db.exec(LAYOUT);
  }

  add(record: CommitRecord): void {
    this.unwritten.push(record);
  }

  /** False if the disk would not take the additions. They are kept, and the next flush tries again. */
  flush(): boolean {
    if (this.unwritten.length === 0) return true;
    const { db } = this.file;
    try {
      db.exec('BEGIN');
      for (const record of this.unwritten) this.write(record);
      db.exec('COMMIT');
    } catch {
      if (db.inTransaction) db.exec('ROLLBACK');
      return false;
    }
    this.unwritten = [];
    return true;
  }

  /** `sql` must be fixed text, with every value among the parameters. */
  rows<T>(sql: string, ...parameters: Parameter[]): T[] {
    if (!this.flush()) throw new Refusal('unavailable', 'The registry cannot write to its data folder. Is it full?');
    return this.prepared(sql).all(parameters) as T[];
  }

  /** The events that `clauses` pick from the table `events`. Each is loaded only when the caller comes to it. */
  *events(clauses: string, ...parameters: Parameter[]): Generator<PastEvent, undefined> {
    const sql = `SELECT rowid AS id, seq, commit_id AS commitId FROM events ${clauses}`;
    for (const { id, seq, commitId } of this.rows<{ id: number; seq: number; commitId: number }>(sql, ...parameters)) {
      const { events } = this.commit(commitId);
      const event = events[seq - (events[0]?.seq ?? 0)];
      if (event === undefined) throw new Error(`The history cache has lost event ${seq}`);
      const [stored] = event.body
        ? this.rows<{ body: string | null }>('SELECT body FROM events WHERE rowid = ?', id)
        : [];
      yield { event, bodyLine: stored?.body ?? undefined };
    }
  }

  commitLine(id: number): string {
    const [commit] = this.rows<{ line: string }>('SELECT line FROM commits WHERE id = ?', id);
    if (commit === undefined) throw new Error('The history cache has lost a commit');
    return commit.line;
  }

  /** The events of a command whose id the client chose; none if it has not been accepted. */
  eventsOfCommand(commandId: string): PastEvent[] {
    return [...this.events('WHERE command = ? ORDER BY rowid', commandId)];
  }

  close(): void {
    this.file.close();
    rmSync(this.path, { force: true });
  }

  commit(id: number): Commit {
    const cached = this.commits.get(id);
    if (cached) return cached;
    const line = this.commitLine(id);
    const commit = JSON.parse(line) as Commit;
    this.commits.set(id, commit, { size: line.length });
    return commit;
  }

  private write({ commit, line, bodies }: CommitRecord): void {
    const { lastInsertRowid } = this.prepared('INSERT INTO commits (line) VALUES (?)').run([line]);
    for (const event of commit.events) {
      const { seq, type, time, actor, commandId, request, body, data } = event;
      const skill = textOrNull(data.skillId);
      this.prepared('INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)').run([
        ...[commit.org, seq, lastInsertRowid, type, time, actor, request === undefined ? null : commandId],
        ...[skill, typeof data.version === 'number' ? data.version : null, textOrNull(data.label)],
        ...[Number(data.origin === 'custom' && (isGlobal(data) || isGlobal(data.from))), body ?? null],
        bodies.get(body ?? '') ?? null,
      ]);
      const erased = erasuresOf(event);
      if (erased.length === 0) continue;
      this.prepared(
        'UPDATE events SET body = NULL WHERE org = ? AND skill = ? AND body_hash IN (SELECT value FROM json_each(?))',
      ).run([commit.org, skill, JSON.stringify(erased)]);
    }
  }

  private prepared(sql: string) {
    const statement = this.statements.get(sql) ?? this.file.db.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}

const textOrNull = (value: unknown): string | null => (typeof value === 'string' ? value : null);

function isGlobal(placement: unknown): boolean {
  const { ownerId, workspaceId } = (placement ?? {}) as Record<string, unknown>;
  return ownerId === null && workspaceId === null;
}
