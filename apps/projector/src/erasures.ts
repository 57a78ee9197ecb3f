import type { JournalFold } from '#domain';
import { Chains, type Commit, erasuresOf, firstLineOf, parseRecord } from '#journal';
import { type ReadOnlyLog, scan, waitForEndOffsets } from '#log';

/**
 * The erasures that a projector has met, or will meet further on in the journal. Kafka keeps erased
 * text in the journal, so a projector that works through old records must look ahead to leave it out.
 */
export class Erasures {
  /** Each is an org's id, a space, and the hash of a body. */
  private readonly erased = new Set<string>();
  /**
   * For each partition, how far it has been read, and its orgs' chains at that point. The chains are
   * needed because only an accepted commit erases anything.
   */
  private readonly ahead = new Map<number, { end: number; chains: Chains }>();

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
    const ends = await waitForEndOffsets(log, 'journal', stopping);
    const earlier = this.ahead.get(partition);
    const fromFold = { end: folded, chains: new Chains(log.partitions, (org) => fold.org(org).chain.snapshot()) };
    const { end: start, chains } = earlier && earlier.end > folded ? earlier : fromFold;
    const end = ends[partition] ?? 0;
    if (end <= start) return;
    const judge = (_: number, value: string | null) => {
      const record = parseRecord(firstLineOf(value));
      if (record && chains.judge(partition, record) === 'accepted') this.add(record.commit);
    };
    await scan(log, 'journal', ends, judge, ends.with(partition, start), stopping);
    this.ahead.set(partition, { end, chains });
  }
}
