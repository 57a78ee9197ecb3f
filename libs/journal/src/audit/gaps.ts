import { type Commit, erasuresOf } from '../record.js';
import type { Tampering } from './findings.js';

export interface Gap {
  n: number;
  line: number;
  seq: number;
  /** The line where the body turned up out of place. */
  foundAt?: number;
}

/** The bodies that were not where they belong, until an erasure accounts for them. */
export class Gaps {
  private readonly byHash = new Map<string, Gap>();

  get first(): Gap | undefined {
    const [gap] = this.byHash.values();
    return gap;
  }

  get(hash: string): Gap | undefined {
    return this.byHash.get(hash);
  }

  open(hash: string, gap: Gap): void {
    this.byHash.set(hash, gap);
  }

  close(hash: string): boolean {
    return this.byHash.delete(hash);
  }

  /** Returns how many gaps the commit's erasures explain. An event only erases what came before it. */
  excuse({ events }: Commit): number {
    let excused = 0;
    for (const event of events) {
      if (event.data.erases === undefined) continue;
      for (const hash of erasuresOf(event)) {
        const gap = this.byHash.get(hash);
        if (gap && gap.seq < event.seq && gap.foundAt === undefined && this.close(hash)) excused++;
      }
    }
    return excused;
  }
}

export function tamperingOf({ n, line, seq, foundAt }: Gap): Tampering {
  const body = `Commit ${n} (line ${line}): the body of event ${seq}`;
  return foundAt === undefined
    ? { kind: 'removed', n, line, certain: true, message: `${body} was removed, and no later event erases it.` }
    : { kind: 'reordered', n, line, certain: true, message: `${body} is out of place, at line ${foundAt}.` };
}
