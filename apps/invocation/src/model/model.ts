import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';
import { ModelCheckpoints, OrgState } from '#domain';
import { Barrier, type Batch, Journal } from '#log';
import { Telemetry } from '#telemetry';

/** The projector's rows, in memory. */
@Injectable()
export class Model {
  readonly barrier: Barrier;
  private readonly orgs = new Map<string, OrgState>();
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly checkpoints: ModelCheckpoints;

  constructor(journal: Journal, telemetry: Telemetry) {
    this.checkpoints = new ModelCheckpoints(journal.id, journal.log.partitions);
    this.barrier = new Barrier(journal.log, () => this.changes.emit('behind'));
    telemetry.watch('invocation', this.barrier);
  }

  /** An org that the model lacks is empty, and is not remembered: a made-up key can name any org. */
  org(id: string): OrgState {
    return this.orgs.get(id) ?? new OrgState(id);
  }

  /** The offset of the partition's first journal record that the model has not applied. */
  checkpoint(partition: number): number {
    return this.checkpoints.next[partition] ?? 0;
  }

  /** The listener hears of each barrier that fails. */
  onBehind(listener: () => void): void {
    this.changes.on('behind', listener);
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
      const record = this.checkpoints.admit(partition, value);
      if (record?.org == null) continue;
      const org = this.org(record.org);
      org.apply(record.rows);
      this.orgs.set(org.id, org);
      this.notify(org.id);
    }
    this.barrier.advance(partition, this.checkpoint(partition));
  }
}
