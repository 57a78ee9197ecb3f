import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CommitDraft } from '#journal';
import { AppendRefused } from '#log';

export type CommitOutcome = 'accepted' | 'superseded' | 'refused' | 'unknown';

const RESEND_MS = 200;

/**
 * A commit that has been sent and not yet read back. Only the journal can say what became of it: once
 * its number `n` is taken, by it or by another commit, no copy that arrives later can be accepted. So
 * after a failed send the same bytes are sent again, and its commands are decided anew only when
 * another commit has taken the number.
 */
export class PendingCommit {
  readonly outcome: Promise<CommitOutcome>;
  /** Why the latest send failed. */
  error: unknown;
  private isSettled = false;
  private resolve!: (outcome: CommitOutcome) => void;
  private readonly timer: NodeJS.Timeout;

  constructor(
    readonly draft: CommitDraft,
    append: (key: string, value: string) => Promise<void>,
    timeoutMs: number,
  ) {
    this.outcome = new Promise((resolve) => (this.resolve = resolve));
    this.timer = setTimeout(() => this.settle('unknown'), timeoutMs);
    void this.send(append, draft.encode());
  }

  /** Ends the wait and the resending. Later calls change nothing. */
  settle(outcome: CommitOutcome): void {
    this.isSettled = true;
    clearTimeout(this.timer);
    this.resolve(outcome);
  }

  private async send(append: (key: string, value: string) => Promise<void>, value: string): Promise<void> {
    for (let isFirst = true; !this.isSettled; isFirst = false) {
      try {
        // Each copy gets a random key, so that nothing is deleted if someone turns on Kafka's compaction.
        await append(randomUUID(), value);
        return;
      } catch (error) {
        this.error = error;
        if (isFirst && error instanceof AppendRefused) this.settle('refused');
        else await sleep(RESEND_MS, undefined, { ref: false });
      }
    }
  }
}
