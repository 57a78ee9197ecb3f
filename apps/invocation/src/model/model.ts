import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';
import { ModelCursor, OrgState, parseModelRecord, type Row, ROWS_VERSION } from '#domain';
import { type Batch, Journal } from '#log';
import { type Barrier, type Projection, ProjectionRunner } from '#projection';
import { Logger } from '#telemetry';

/** The cursor, and then each org's id followed by its rows. */
type Entries = [next: number[], ...(string | Row)[]];

/** The read model in memory: the rows that the projector sends to the `model` topic. */
@Injectable()
export class Model implements Projection<Entries> {
  readonly name = 'model';
  readonly version = ROWS_VERSION;
  readonly topic = 'model';
  readonly role = 'invocation';
  readonly barrier: Barrier;
  private readonly orgs = new Map<string, OrgState>();
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private cursor = new ModelCursor();
  private hasMetNewer = false;

  constructor(
    runner: ProjectionRunner,
    private readonly journal: Journal,
    private readonly logger: Logger,
  ) {
    this.barrier = runner.barrierOf(this.role);
  }

  /** An org that the model lacks is empty, and is not remembered: a made-up key can name any org. */
  org(id: string): OrgState {
    return this.orgs.get(id) ?? new OrgState(id);
  }

  journalOffset(partition: number): number {
    return this.cursor.offset(partition);
  }

  /** The listener hears when the org's answers may have changed, until the function that comes back is called. */
  listen(org: string, listener: () => void): () => void {
    this.changes.on(`org ${org}`, listener);
    return () => this.changes.off(`org ${org}`, listener);
  }

  notify(org: string): void {
    this.changes.emit(`org ${org}`);
  }

  apply({ partition, values }: Batch): void {
    for (const value of values) {
      const record = parseModelRecord(this.journal.id, value);
      if (record === undefined) continue;
      if (record.version > this.version) this.warnOfNewer();
      if (!this.cursor.take(partition, record) || record.org === null) continue;
      this.keep(record.org).apply(record.rows);
      this.notify(record.org);
    }
  }

  snapshot(): Entries {
    return [[...this.cursor.next], ...[...this.orgs].flatMap(([id, org]) => [id, ...org.rows()])];
  }

  restore([next, ...entries]: Entries): void {
    this.cursor = new ModelCursor(next);
    let org: OrgState | undefined;
    for (const entry of entries) {
      if (typeof entry === 'string') org = this.keep(entry);
      else org?.apply([entry]);
    }
  }

  private keep(id: string): OrgState {
    const org = this.org(id);
    this.orgs.set(id, org);
    return org;
  }

  private warnOfNewer(): void {
    if (this.hasMetNewer) return;
    this.hasMetNewer = true;
    this.logger.warn({}, 'A newer projector writes to the model. This service needs one of its own version');
  }
}
