import {
  Chain,
  type ChainSnapshot,
  type CommitRecord,
  erasuresOf,
  FORMAT,
  isInPlace,
  parseGenesis,
  parseRecord,
  type Verdict,
} from '#journal';
import { evolve } from './evolve.js';
import { OrgState } from './org-state.js';
import { readEvent } from './read-event.js';
import { type Halt, hasText, ONLY, type Row, row } from './rows.js';

/** What an org's fold knows besides its rows. */
export interface OrgSnapshot {
  id: string;
  chain: ChainSnapshot;
  hasStopped: boolean;
  lastTime: string;
  missing: [hash: string, seq: number][];
}

/** The first fold that applies a record leaves its events on it, so that no other reads them again. */
type ReadRecord = CommitRecord & { events?: ReturnType<typeof readEvent>[] };

/** What one commit did. */
interface Outcome {
  verdict: Verdict;
  rows: Row[];
  /** Those of the rows that took something from a body, each with the hash of that body. */
  textRows: [Row, string][];
}

/** One org's chain, and the state that its accepted commits add up to. */
export class OrgFold {
  readonly chain: Chain;
  readonly state: OrgState;
  /** The time of the last event that was applied. */
  lastTime: string;
  private hasStopped: boolean;
  /** The `seq` of each event whose body is gone and not yet known to be erased, by the body's hash. */
  private readonly missing: Map<string, number>;

  constructor(id: string, snapshot?: OrgSnapshot) {
    this.state = new OrgState(id);
    this.chain = new Chain(snapshot?.chain);
    this.lastTime = snapshot?.lastTime ?? '';
    this.hasStopped = snapshot?.hasStopped ?? false;
    this.missing = new Map(snapshot?.missing);
  }

  /** Judges the org's next record and applies it. The chain of a halted org goes on, but its rows no longer change. */
  apply(record: CommitRecord, offset?: number): Outcome {
    const { commit, hash } = record;
    const verdict = this.chain.judge(commit, hash);
    const textRows: Outcome['textRows'] = [];
    if (verdict === 'superseded' || this.hasStopped) return { verdict, rows: [], textRows };
    if (verdict === 'accepted') return { verdict, rows: this.applyEvents(record, offset, textRows), textRows };
    const reason = `commit ${commit.n} does not follow from the ${this.chain.head.n} accepted before it`;
    return { verdict, rows: this.halt({ halt: 'broken', reason }), textRows };
  }

  snapshot(): OrgSnapshot {
    const { state, chain, hasStopped, lastTime, missing } = this;
    return { id: state.id, chain: chain.snapshot(), hasStopped, lastTime, missing: [...missing] };
  }

  private applyEvents(record: ReadRecord, offset: number | undefined, textRows: Outcome['textRows']): Row[] {
    const { commit, bodies } = record;
    if (commit.format > FORMAT) {
      return this.halt({ halt: 'unsupported', reason: `commit ${commit.n} is in format ${commit.format}` });
    }
    const rows: Row[] = [];
    const events = (record.events ??= []);
    for (const [i, stored] of commit.events.entries()) {
      const body = bodies.get(stored.body ?? '');
      const event = (events[i] ??= readEvent(stored, body));
      if ('halt' in event) return [...rows, ...this.halt(event)];
      for (const changed of this.change(evolve(this.state, event, offset))) {
        rows.push(changed);
        if (stored.body && body && (hasText(changed) || event.type === 'FilePartStored'))
          textRows.push([changed, stored.body]);
      }
      const { seq, time } = stored;
      if (time < this.lastTime) rows.push(...this.change([row('timeWentBack', ONLY, { seq, time })]));
      this.lastTime = time;
      if (stored.body !== undefined && body === undefined) this.missing.set(stored.body, stored.seq);
      for (const hash of erasuresOf(stored)) this.missing.delete(hash);
    }
    rows.push(...this.change([row('position', ONLY, { seq: this.chain.head.seq }), ...this.completeness()]));
    return rows;
  }

  private completeness(): Row[] {
    const isIncomplete = this.state.get('status') !== undefined;
    if (isIncomplete === this.missing.size > 0) return [];
    const [seq] = this.missing.values();
    const reason = `the body of event ${seq ?? 0} or a later one is missing or altered, and was not erased`;
    return [row('status', ONLY, isIncomplete ? null : { halt: 'incomplete', reason })];
  }

  private halt(halt: Halt): Row[] {
    this.hasStopped = true;
    return this.change([row('status', ONLY, halt)]);
  }

  private change(rows: Row[]): Row[] {
    this.state.apply(rows);
    return rows;
  }
}

/** What one journal record did. */
export type Step = (Outcome & { record: CommitRecord }) | { verdict: 'genesis' | 'skipped' };

/** The fold of a whole journal. Records go in in the order of their partition. */
export class JournalFold {
  readonly orgs = new Map<string, OrgFold>();

  constructor(private readonly partitions: number) {}

  /** An org with no history is empty, and is not remembered: anyone can ask about any name. */
  org(id: string): OrgFold {
    return this.orgs.get(id) ?? new OrgFold(id);
  }

  apply(partition: number, value: string | null, record = parseRecord(value), offset?: number): Step {
    if (record === undefined) return { verdict: parseGenesis(value) ? 'genesis' : 'skipped' };
    if (!isInPlace(record.commit, partition, this.partitions)) return { verdict: 'skipped' };
    const { org: id } = record.commit;
    const org = this.org(id);
    this.orgs.set(id, org);
    return { record, ...org.apply(record, offset) };
  }

  /** Each org, followed by its rows. */
  snapshot(): (OrgSnapshot | Row)[] {
    return [...this.orgs.values()].flatMap((org) => [org.snapshot(), ...org.state.rows()]);
  }

  /** Fills an empty fold from a snapshot. */
  restore(entries: readonly (OrgSnapshot | Row)[]): void {
    let org: OrgFold | undefined;
    for (const entry of entries) {
      if ('table' in entry) org?.state.apply([entry]);
      else this.orgs.set(entry.id, (org = new OrgFold(entry.id, entry)));
    }
  }
}
