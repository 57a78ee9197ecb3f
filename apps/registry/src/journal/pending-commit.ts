import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CommitDraft } from '#journal';
import { AppendRefused } from '#log';

export type CommitOutcome = 'accepted' | 'superseded' | 'refused' | 'unknown';

const RESEND_MS = 200;

/**
 * One commit on its way. Only reading the journal decides its fate: once commit `n` is taken, by it or by another, no
 * copy of it that lands later can be accepted. So after a failed send the same bytes are simply sent again, and its
 * commands are decided anew only when it has certainly lost.
 */
export class PendingCommit {
  readonly landing: Promise<CommitOutcome>;
  /** Why the latest send failed. */
  error: unknown;
  private landed = false;
  private resolve!: (landing: CommitOutcome) => void;
  private readonly timer: NodeJS.Timeout;

  constructor(
    readonly draft: CommitDraft,
    append: (key: string, value: string) => Promise<void>,
    patienceMs: number,
  ) {
    this.landing = new Promise((resolve) => (this.resolve = resolve));
    this.timer = setTimeout(() => this.land('unknown'), patienceMs);
    void this.send(append, draft.encode());
  }

  /** Only the first landing counts. */
  land(landing: CommitOutcome): void {
    this.landed = true;
    clearTimeout(this.timer);
    this.resolve(landing);
  }

  private async send(append: (key: string, value: string) => Promise<void>, value: string): Promise<void> {
    for (let isFirst = true; !this.landed; isFirst = false) {
      try {
        // A key of its own for each copy, so that compaction turned on by mistake deletes none.
        await append(randomUUID(), value);
        return;
      } catch (error) {
        this.error = error;
        if (isFirst && error instanceof AppendRefused) this.land('refused');
        else await sleep(RESEND_MS, undefined, { ref: false });
      }
    }
  }
}
