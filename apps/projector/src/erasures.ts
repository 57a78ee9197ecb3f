import type { JournalFold } from '#domain';
import { Chain, type Commit, erasuresOf, parseRecord, partitionOf } from '#journal';
import { endOffsets, type ReadOnlyLog, retry, scan } from '#log';

/**
 * The erasures that a projector has met, or will meet further on in the journal. Kafka keeps erased
 * text in the journal, so a projector that works through old records must look ahead to leave it out.
 */
export class Erasures {
  /** Each is an org's id, a space, and the hash of a body. */
  private readonly erased = new Set<string>();
  /** The chains as they are where the look ahead has come. Only an accepted commit erases anything. */
  private readonly chains = new Map<string, Chain>();
  private readonly readUpTo: number[] = [];

  constructor(
    private readonly log: ReadOnlyLog,
    private readonly fold: JournalFold,
    private readonly stopping: AbortSignal,
  ) {}

  has(org: string, hash: string | undefined): boolean {
    return this.erased.size > 0 && this.erased.has(`${org} ${hash ?? ''}`);
  }

  /** Takes a commit that is known to be accepted. */
  add({ org, events }: Commit): void {
    for (const hash of events.flatMap(erasuresOf)) this.erased.add(`${org} ${hash}`);
  }

  /** Reads on to the partition's present end. The fold must have applied the records before `folded`. */
  async lookAhead(partition: number, folded: number): Promise<void> {
    const { log, fold, stopping } = this;
    const ends = await retry(Infinity, stopping, () => endOffsets(log, 'journal'));
    const [start, end] = [Math.max(folded, this.readUpTo[partition] ?? 0), ends[partition] ?? 0];
    if (end <= start) return;
    if (start === folded) {
      for (const org of this.chains.keys()) if (this.isIn(partition, org)) this.chains.delete(org);
    }
    const judge = (_: number, value: string | null) => {
      const record = parseRecord(value?.split('\n', 1)[0] ?? null);
      if (!record || !this.isIn(partition, record.commit.org)) return;
      const { org } = record.commit;
      const chain = this.chains.get(org) ?? new Chain(fold.org(org).chain.snapshot());
      this.chains.set(org, chain);
      if (chain.judge(record.commit, record.hash) === 'accepted') this.add(record.commit);
    };
    await scan(log, 'journal', ends, judge, ends.with(partition, start), stopping);
    this.readUpTo[partition] = end;
  }

  private isIn(partition: number, org: string): boolean {
    return partitionOf(org, this.log.partitions) === partition;
  }
}
