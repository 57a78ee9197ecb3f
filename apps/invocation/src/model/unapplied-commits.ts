import { CONTENT_FIELDS, definitionOf, readEvent } from '#domain';
import { type Commit, firstLineOf, FORMAT, isInPlace, type JournalEvent, parseRecord } from '#journal';
import type { Batch } from '#log';

/**
 * What the model lacks of one org: nothing, only new skills and edits of their content, or a change that no answer
 * may ignore, such as a revoked key.
 */
export type Lag = 'none' | 'content' | 'blocking';

/** How far the model has come. */
export interface Applied {
  journalOffset(partition: number): number;
  org(id: string): { seq: number };
}

/** All that is kept of an org's unapplied commits, however many there are. */
interface Summary {
  partition: number;
  /** The number, the last `seq` and the journal offset of the latest commit. */
  n: number;
  seq: number;
  offset: number;
  /** The journal offset of the latest commit that blocks, or -1. */
  blockingOffset: number;
}

/**
 * Every update of a followed skill also names `source`, which holds the publisher's version. If the publisher
 * disabled the skill, the update names `enabled` as well. A deprecation only adds a warning, so it counts as an edit.
 */
const EDITED_FIELDS: ReadonlySet<string> = new Set([...CONTENT_FIELDS, 'source', 'deprecated']);

/** Judges the journal records that the model has not applied, by their commit lines alone. */
export class UnappliedCommits {
  private readonly summaries = new Map<string, Summary>();

  constructor(
    private readonly partitions: number,
    private readonly applied: Applied,
  ) {}

  /** Takes the next records of a partition, and returns the orgs that they block. */
  add({ partition, offset, values }: Batch): Set<string> {
    const blocked = new Set<string>();
    values.forEach((value, i) => {
      if (offset + i < this.applied.journalOffset(partition)) return;
      const commit = parseRecord(firstLineOf(value))?.commit;
      if (commit === undefined || !isInPlace(commit, partition, this.partitions)) return;
      if (this.addCommit(commit, partition, offset + i)) blocked.add(commit.org);
    });
    return blocked;
  }

  lagOf(org: string): Lag {
    const summary = this.summaries.get(org);
    if (summary === undefined) return 'none';
    const applied = this.applied.journalOffset(summary.partition);
    if (summary.blockingOffset >= applied) return 'blocking';
    return summary.offset >= applied ? 'content' : 'none';
  }

  forgetApplied(): void {
    for (const org of this.summaries.keys()) if (this.lagOf(org) === 'none') this.summaries.delete(org);
  }

  /** Returns whether the commit blocks its org. */
  private addCommit({ format, org, n, events }: Commit, partition: number, offset: number): boolean {
    const before = this.summaries.get(org) ?? { n: 0, seq: 0, blockingOffset: -1 };
    const appliedSeq = this.applied.org(org).seq;
    // No reader accepts a commit whose number or first event is taken: it is a repeat, or it lost a race.
    if (n <= before.n || (events[0]?.seq ?? Infinity) <= appliedSeq) return false;

    const seq = Math.max(before.seq, appliedSeq);
    const blocks = format > FORMAT || !events.every((event, i) => event.seq === seq + i + 1 && isContent(event));
    const blockingOffset = blocks ? offset : before.blockingOffset;
    this.summaries.set(org, { partition, n, seq: seq + events.length, offset, blockingOffset });
    return blocks;
  }
}

/** Whether an event only adds a skill, edits its content, or is safe to ignore. All others block. */
function isContent(stored: JournalEvent): boolean {
  const event = readEvent(stored, undefined);
  if ('halt' in event) return false;
  if (event.type === 'Ignored' || definitionOf(event.type).ignorable) return true;
  if (event.type === 'SkillPatched') return event.data.changed.every((field) => EDITED_FIELDS.has(field));
  return event.type === 'SkillCreated' || event.type === 'SkillRestored';
}
