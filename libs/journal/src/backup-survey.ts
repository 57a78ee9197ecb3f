import { Chain, type Verdict } from './chain.js';
import { type CommitRecord, erasuresOf, withoutBodies } from './record.js';

export interface OrgFault {
  org: string;
  fault: 'broken' | 'incomplete';
  reason: string;
}

class OrgSurvey {
  readonly chain = new Chain();
  readonly erased = new Set<string>();
  /** The `seq` of each event whose body is gone and not erased, by the body's hash. */
  readonly missing = new Map<string, number>();
  accepted = 0;
  /** The record that broke the chain, and all that follow it. */
  afterBreak = 0;
}

/** What a run of records holds for each org. It reads only envelopes, so it needs to know no event type. */
export class Survey {
  private readonly surveys = new Map<string, OrgSurvey>();
  readonly orgs: ReadonlyMap<string, { readonly accepted: number; readonly afterBreak: number }> = this.surveys;

  add({ commit, hash, bodies }: CommitRecord): Verdict {
    const org = this.surveys.get(commit.org) ?? new OrgSurvey();
    this.surveys.set(commit.org, org);
    const verdict = org.chain.judge(commit, hash);
    if (verdict === 'broken') org.afterBreak++;
    if (verdict !== 'accepted') return verdict;

    org.accepted++;
    for (const event of commit.events) {
      if (event.body !== undefined && !bodies.has(event.body)) org.missing.set(event.body, event.seq);
      for (const erased of erasuresOf(event)) {
        org.erased.add(erased);
        org.missing.delete(erased);
      }
    }
    return verdict;
  }

  /** The record without the bodies that were erased in the surveyed records. */
  withoutErased(value: string, { commit, bodies }: CommitRecord): string {
    const erased = this.surveys.get(commit.org)?.erased;
    if (!erased || ![...bodies.keys()].some((hash) => erased.has(hash))) return value;
    return withoutBodies(value, (hash) => erased.has(hash));
  }

  faults(): OrgFault[] {
    const faults: OrgFault[] = [];
    for (const [org, { accepted, afterBreak, missing }] of this.surveys) {
      const [seq] = missing.values();
      if (afterBreak > 0) {
        faults.push({ org, fault: 'broken', reason: `its chain breaks after commit ${accepted}` });
      } else if (seq !== undefined) {
        const reason = `the body of event ${seq} is missing or altered, and was not erased`;
        faults.push({ org, fault: 'incomplete', reason });
      }
    }
    return faults;
  }
}
