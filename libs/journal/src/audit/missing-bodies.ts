import { type Commit, erasuresOf } from '../record.js';
import type { Tampering } from './findings.js';

export interface MissingBody {
  n: number;
  line: number;
  seq: number;
  /** The line where the body turned up out of place. */
  foundAt?: number;
}

/** The bodies that were not where they belong, until an erasure accounts for them. */
export class MissingBodies {
  private readonly byHash = new Map<string, MissingBody>();

  get first(): MissingBody | undefined {
    const [missing] = this.byHash.values();
    return missing;
  }

  get(hash: string): MissingBody | undefined {
    return this.byHash.get(hash);
  }

  open(hash: string, missing: MissingBody): void {
    this.byHash.set(hash, missing);
  }

  close(hash: string): boolean {
    return this.byHash.delete(hash);
  }

  /** Returns how many missing bodies the commit's erasures explain. An event only erases what came before it. */
  applyErasures({ events }: Commit): number {
    let explained = 0;
    for (const event of events) {
      if (event.data.erases === undefined) continue;
      for (const hash of erasuresOf(event)) {
        const missing = this.byHash.get(hash);
        if (missing && missing.seq < event.seq && missing.foundAt === undefined && this.close(hash)) explained++;
      }
    }
    return explained;
  }
}

export function tamperingOf({ n, line, seq, foundAt }: MissingBody): Tampering {
  const body = `Commit ${n} (line ${line}): the body of event ${seq}`;
  return foundAt === undefined
    ? { kind: 'removed', n, line, certain: true, message: `${body} was removed, and no later event erases it.` }
    : { kind: 'reordered', n, line, certain: true, message: `${body} is out of place, at line ${foundAt}.` };
}
