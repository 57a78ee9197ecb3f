import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';
import { ModelCheckpoints, OrgState } from '#domain';
import { Telemetry } from '#http';
import { Barrier, type Batch, Journal } from '#log';

/** The projector's rows, in memory. This service knows no event type. */
@Injectable()
export class Model {
  readonly barrier: Barrier;
  private readonly orgs = new Map<string, OrgState>();
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly checkpoints: ModelCheckpoints;

  constructor(journal: Journal, telemetry: Telemetry) {
    this.checkpoints = new ModelCheckpoints(journal.id, journal.log.partitions);
    this.barrier = new Barrier(journal.log);
    telemetry.watch('invocation', this.barrier);
  }

  /** An org that the model lacks is empty, and is not remembered: a made-up key can name any org. */
  org(id: string): OrgState {
    return this.orgs.get(id) ?? new OrgState(id);
  }

  /** The listener hears of each change to the org's rows, until the function that comes back is called. */
  listen(org: string, listener: () => void): () => void {
    this.changes.on(`org ${org}`, listener);
    return () => this.changes.off(`org ${org}`, listener);
  }

  apply({ partition, values }: Batch): void {
    for (const value of values) {
      const record = this.checkpoints.admit(partition, value);
      if (record?.org == null) continue;
      const org = this.org(record.org);
      org.apply(record.rows);
      this.orgs.set(org.id, org);
      this.changes.emit(`org ${org.id}`);
    }
    this.barrier.advance(partition, this.checkpoints.next[partition] ?? 0);
  }
}
