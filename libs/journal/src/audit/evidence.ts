import type { CommitLine } from './findings.js';

/** A line that is neither a commit nor a body that was expected. */
export interface UnexpectedLine {
  text: string;
  hash: string;
  line: number;
}

/**
 * What the rest of the file says about the first line that broke the rules. That line alone cannot say what happened:
 * an altered commit passes, and shows only in the `prev` of the next. It keeps four lines, however long the file is.
 */
export class Evidence {
  /** The first two commits from the break on. */
  next: CommitLine | undefined;
  afterNext: CommitLine | undefined;
  /** The commit that does follow from `last`, wherever it stands. */
  successor: CommitLine | undefined;
  nextIsRepeated = false;

  constructor(
    /** The last commit that passed. */
    readonly last: CommitLine | undefined,
    /** The line of the break, unless that is `next`. */
    readonly unexpected: UnexpectedLine | undefined,
    readonly head: string | undefined,
  ) {}

  /** The `n` that was expected. */
  get expected(): number {
    return (this.last?.commit.n ?? 0) + 1;
  }

  add(found: CommitLine): void {
    if (this.next === undefined) {
      this.next = found;
    } else {
      this.afterNext ??= found;
      this.nextIsRepeated ||= found.hash === this.next.hash;
    }
    if (found !== this.next || this.unexpected) {
      if (found.commit.n === this.expected && this.followsLast(found)) this.successor ??= found;
    }
  }

  followsLast({ commit }: CommitLine): boolean {
    return commit.prev === (this.last?.hash ?? null);
  }

  /** Whether the head, or the commit after `next`, names this hash. */
  confirms(hash: string): boolean {
    return hash === this.head || hash === this.afterNext?.commit.prev;
  }
}
