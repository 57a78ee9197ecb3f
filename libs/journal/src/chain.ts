import { isInPlace } from './genesis.js';
import type { Commit, CommitRecord } from './record.js';

export type Verdict = 'accepted' | 'superseded' | 'broken';

/** Where an org's accepted history ends. */
export interface Head {
  readonly n: number;
  readonly hash: string | null;
  readonly seq: number;
}

/** A chain as a checkpoint holds it. */
export interface ChainSnapshot {
  head: Head;
  isBroken: boolean;
  prefixes: Float64Array;
}

/**
 * One org's hash chain, and the rule by which every reader judges a commit. The rule reads the envelope alone, so all
 * readers of all versions agree on which commits make up history.
 */
export class Chain {
  head: Head = { n: 0, hash: null, seq: 0 };
  private isBroken = false;

  /**
   * The first 52 bits of each accepted commit's hash, in an array that grows by doubling. They only tell a lost race
   * from a break. To accept a commit, the whole hash is compared.
   */
  private prefixes: Float64Array = new Float64Array(8);

  /** Starts an empty chain, or goes on from a snapshot of another. */
  constructor(snapshot?: ChainSnapshot) {
    if (snapshot === undefined) return;
    this.head = snapshot.head;
    this.isBroken = snapshot.isBroken;
    this.prefixes = snapshot.prefixes.slice();
  }

  /** This need not copy the prefixes, since later commits only add to them. */
  snapshot(): ChainSnapshot {
    const { head, isBroken, prefixes } = this;
    return { head, isBroken, prefixes: prefixes.subarray(0, head.n) };
  }

  /** Judges the org's next record, whose commit line has this hash. After a break, every verdict is `broken`. */
  judge(commit: Commit, hash: string): Verdict {
    if (this.isBroken) return 'broken';
    if (this.isNext(commit)) {
      this.head = { n: commit.n, hash, seq: this.head.seq + commit.events.length };
      this.remember(commit.n, hash);
      return 'accepted';
    }
    if (commit.n <= this.head.n && this.followsAccepted(commit)) return 'superseded';
    this.isBroken = true;
    return 'broken';
  }

  private remember(n: number, hash: string): void {
    if (n > this.prefixes.length) {
      const grown = new Float64Array(2 * n);
      grown.set(this.prefixes);
      this.prefixes = grown;
    }
    this.prefixes[n - 1] = hashPrefix(hash);
  }

  private isNext({ n, prev, events }: Commit): boolean {
    const { head } = this;
    return n === head.n + 1 && prev === head.hash && events.every(({ seq }, i) => seq === head.seq + i + 1);
  }

  private followsAccepted({ n, prev }: Commit): boolean {
    return prev === null ? n === 1 : hashPrefix(prev) === this.prefixes[n - 2];
  }
}

export type ChainEntry = [org: string, ChainSnapshot];

/** The chains of all orgs in a journal, for a reader that must tell which commits make up history. */
export class Chains {
  private chains = new Map<string, Chain>();

  /** For a reader that begins in the middle, `startOf` gives an org's chain up to that point. */
  constructor(
    private readonly partitions: number,
    private readonly startOf?: (org: string) => ChainSnapshot,
  ) {}

  /** Judges the next commit of a partition. */
  judge(partition: number, { commit, hash }: CommitRecord): Verdict | 'skipped' {
    if (!isInPlace(commit, partition, this.partitions)) return 'skipped';
    const chain = this.chains.get(commit.org) ?? new Chain(this.startOf?.(commit.org));
    this.chains.set(commit.org, chain);
    return chain.judge(commit, hash);
  }

  snapshot(): ChainEntry[] {
    return Array.from(this.chains, ([org, chain]) => [org, chain.snapshot()]);
  }

  restore(entries: ChainEntry[]): void {
    this.chains = new Map(entries.map(([org, chain]) => [org, new Chain(chain)]));
  }
}

/** The first 52 bits of a hash in hex, which a number holds exactly. */
export const hashPrefix = (hash: string): number => Number.parseInt(hash.slice(0, 13), 16);
