import type { Batch } from '#log';
import type { Role } from '#telemetry';

/**
 * State that is computed from one topic. The runner feeds it every record once and in order, saves
 * it in a checkpoint from time to time, and restores it at the next start. `Entries` is what a
 * checkpoint holds: a list of values that `structuredClone` can copy.
 */
export interface Projection<Entries extends unknown[] = unknown[]> {
  /** Names the checkpoint's file, and the projection in logs and metrics. */
  readonly name: string;
  /** Raise it when the same records give another state or other entries. That forces a replay. */
  readonly version: number;
  readonly topic: 'journal' | 'model';
  /**
   * The projections of one role share a reader and a barrier, so a request that has passed the
   * barrier finds them all at the same record. One without a role holds up no request.
   */
  readonly role?: Role;

  /** Applies the next records of one partition. An error here stops the server. */
  apply(batch: Batch): void | Promise<void>;

  /**
   * The state as it is now. Records are applied again after the first `await` here, and while the
   * entries are being written, so an entry must never be changed afterwards.
   */
  snapshot(): Entries | Promise<Entries>;

  /**
   * Takes the state from a checkpoint that covers each partition up to its offset in `offsets`.
   * To refuse the checkpoint, throw before changing anything.
   */
  restore(entries: Entries, offsets: readonly number[]): void | Promise<void>;

  /** Runs before a replay. A projection that keeps files of its own empties them here. */
  reset?(): void;

  /** Runs at a clean stop, after the last record has been applied. */
  beforeLastCheckpoint?(): void;

  /** For a projection of `model`: the offset of the first journal record that it lacks. */
  journalOffset?(partition: number): number;
}
