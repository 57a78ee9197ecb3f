import { rmSync } from 'node:fs';
import { Refusal } from '#api';
import type { Commit, CommitRecord, JournalEvent } from '#journal';
import { SqliteFile } from '#log';

export interface PastEvent {
  event: JournalEvent;
  bodyLine: string | undefined;
}

const LAYOUT = `
  PRAGMA file.journal_mode = MEMORY;
  PRAGMA file.synchronous = OFF;
  CREATE TABLE file.commits (id INTEGER PRIMARY KEY, line TEXT NOT NULL);
  CREATE TABLE file.events (command TEXT NOT NULL, seq INTEGER NOT NULL, commit_id INTEGER NOT NULL, body TEXT);
  CREATE INDEX file.events_by_command ON events (command);
`;

/**
 * What the registry must remember of the past, on disk so that memory does not grow with it. It is a cache of the
 * journal, made anew at every start, so nothing that happens to the file between runs matters.
 */
export class History {
  private readonly file: SqliteFile;
  private readonly statements;
  private unwritten: CommitRecord[] = [];

  constructor(private readonly path: string) {
    rmSync(path, { force: true });
    this.file = new SqliteFile(path);
    const { db } = this.file;
    db.exec(LAYOUT);
    this.statements = {
      addCommit: db.prepare('INSERT INTO commits (line) VALUES (?)'),
      addEvent: db.prepare('INSERT INTO events VALUES (?, ?, ?, ?)'),
      ofCommand: db.prepare('SELECT seq, line, body FROM events JOIN commits ON id = commit_id WHERE command = ?'),
    };
  }

  add(record: CommitRecord): void {
    if (record.commit.events.some(({ request }) => request !== undefined)) this.unwritten.push(record);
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

  /** The events of a command whose id the client chose; none if it has not been accepted. */
  eventsOfCommand(commandId: string): PastEvent[] {
    if (!this.flush())
      throw new Refusal('unavailable', 'The registry cannot write to its data folder. Is the disk full?');
    const rows = this.statements.ofCommand.all([commandId]) as { seq: number; line: string; body: string | null }[];
    const { events = [] } = JSON.parse(rows[0]?.line ?? '{}') as Partial<Commit>;
    const bodies = new Map(rows.map(({ seq, body }) => [seq, body ?? undefined]));
    return events.filter(({ seq }) => bodies.has(seq)).map((event) => ({ event, bodyLine: bodies.get(event.seq) }));
  }

  close(): void {
    this.file.close();
    rmSync(this.path, { force: true });
  }

  private write({ commit, line, bodies }: CommitRecord): void {
    const { lastInsertRowid } = this.statements.addCommit.run([line]);
    for (const { commandId, seq, request, body = '' } of commit.events) {
      if (request !== undefined)
        this.statements.addEvent.run([commandId, seq, lastInsertRowid, bodies.get(body) ?? null]);
    }
  }
}
