import type { Log, Reader } from '#log';
import type { Barrier } from './barrier.js';
import type { Projection } from './projection.js';
import type { RunningProjection } from './running-projection.js';

/** Reads one topic for several projections. They get each batch one after the other, in order. */
export class SharedReader {
  readonly members: RunningProjection[] = [];
  private readonly partitions: number[];
  /** Undefined before the start, and from the moment of a stop. */
  private reader: Reader | undefined;

  constructor(
    private readonly log: Log,
    private readonly topic: Projection['topic'],
    private readonly onFailure: (error: unknown) => void,
  ) {
    this.partitions = Array.from({ length: log.partitions }, (_, partition) => partition);
  }

  get isRunning(): boolean {
    return this.reader !== undefined;
  }

  /** Each barrier once, though the members of one role share theirs. */
  get barriers(): Set<Barrier> {
    return new Set(this.members.flatMap(({ barrier }) => barrier ?? []));
  }

  /** Starts at the first record that any member lacks. */
  start(): void {
    const { members, partitions, onFailure } = this;
    this.reader = this.log.read(this.topic, {
      from: partitions.map((partition) => Math.min(...members.map((member) => member.offset(partition)))),
      onBatch: async (batch) => {
        for (const member of members) await member.apply(batch);
        this.moveBarriers(batch.partition);
        for (const member of members) member.saveIfDue();
      },
      onFailure,
    });
    for (const partition of partitions) this.moveBarriers(partition);
  }

  /** Resolves when the batch under way has been applied. */
  async stop(): Promise<void> {
    const { reader } = this;
    this.reader = undefined;
    await reader?.stop();
  }

  /** Whether another member has records that this one lacks. */
  isBehind(member: RunningProjection): boolean {
    return this.members.some((other) => this.partitions.some((i) => other.offset(i) > member.offset(i)));
  }

  /** A role has come only as far as the slowest of its projections. */
  private moveBarriers(partition: number): void {
    if (!this.isRunning) return;
    for (const barrier of this.barriers) {
      const ofRole = this.members.filter((member) => member.barrier === barrier);
      const offsets = ofRole.map((each) => each.projection.journalOffset?.(partition) ?? each.offset(partition));
      barrier.advance(partition, Math.min(...offsets));
    }
  }
}
