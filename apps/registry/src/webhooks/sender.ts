import { Refusal } from '#api';
import { type OrgState, requireRunning, type WebhookRow } from '#domain';
import type { Logger } from '#telemetry';
import type { StoredEvent } from '../history/history.js';
import type { Replica } from '../journal/replica.js';
import { pause } from '../pause.js';
import type { Progress, ProgressStore } from './progress.js';
import { failure, type Outcome } from './receivers.js';

const RETRY_MS = { first: 1000, longest: 30_000 };
/** A receiver's `Retry-After` is obeyed up to this. */
const LONGEST_ASKED_MS = 300_000;
/** An idle sender checks this often that its progress is stored, since a save can fail or be overtaken by an older one. */
const IDLE_MS = 5000;
/** An attempt under way gets this long after a stop, so that an orderly restart repeats nothing to a quick receiver. */
const GRACE_MS = 500;
/** At most this many unwanted events are read in one turn of the event loop. */
const SCANNED_AT_ONCE = 100;

export const SIDE_STORE_ERROR = "The registry cannot reach the store of webhooks' positions. Ask the operator.";
const UNEXPECTED_ERROR = 'The registry failed unexpectedly. Ask the operator, whose log has the cause.';

/** A person who reads a channel has no use for these, of which one import can make dozens. */
const UPLOAD_TYPES = ['FilePartStored', 'UploadsDropped'];

class SideStoreError extends Error {}

function blameSideStore(cause: unknown): never {
  throw new SideStoreError('The side store failed', { cause });
}

/** `err` is for the operator's log alone. */
type Attempt = Outcome & { err?: unknown };

/** Turns a failure of the registry's own into one that the org's admins may read. */
function explain(err: unknown): Attempt {
  if (err instanceof Refusal) return failure(err.message);
  if (err instanceof SideStoreError) return { ...failure(SIDE_STORE_ERROR), err: err.cause };
  return { ...failure(UNEXPECTED_ERROR), err };
}

/** The pause after a number of failures in a row. Its random part keeps webhooks that failed together out of step. */
export function retryPauseMs(failures: number, askedMs = 0): number {
  const backoffMs = Math.min(RETRY_MS.first * 2 ** (failures - 1), RETRY_MS.longest) * (1 - Math.random() / 10);
  return Math.max(backoffMs, Math.min(askedMs, LONGEST_ASKED_MS));
}

/** What all senders of a registry share. */
export interface SenderContext {
  replica: Replica;
  store: ProgressStore;
  logger: Logger;
  /** Stops the sender if this registry may no longer send. */
  confirmLease: () => Promise<void> | undefined;
  deliver: (webhook: WebhookRow, event: StoredEvent, signal: AbortSignal) => Promise<Outcome>;
}

/**
 * Sends one webhook its org's events, one at a time. It reads them from history and keeps no queue, so a dead receiver
 * costs no memory, and text that is erased meanwhile is not sent.
 */
export class Sender {
  /** Resolves after `stop`, once the last attempt has ended and its result is saved. */
  readonly done: Promise<void>;
  private readonly stopping = new AbortController();
  private readonly cutOff = new AbortController();
  private progress: Progress | undefined;
  private isSaved = true;
  /** The last error while there is no `progress` to hold it, because the stored one could not be read. */
  private errorOfResume: string | null = null;

  constructor(
    readonly org: OrgState,
    readonly webhook: WebhookRow,
    private readonly context: SenderContext,
  ) {
    this.done = this.run();
  }

  /** The progress, if the store refused it and so has an older one. */
  get unsaved(): Progress | undefined {
    return this.isSaved ? undefined : this.progress;
  }

  get isFailing(): boolean {
    return this.lastError !== null;
  }

  get behind(): number {
    return this.org.seq - (this.progress?.seq ?? this.org.seq);
  }

  stop(): void {
    this.stopping.abort();
    setTimeout(() => this.cutOff.abort(), GRACE_MS).unref();
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    for (let pauseMs = 0, failures = 0; await pause(pauseMs, signal);) {
      const outcome = await this.step().catch(explain);
      if (outcome === undefined || outcome.delivered) {
        [pauseMs, failures] = [0, 0];
      } else if (!signal.aborted) {
        await this.noteFailure(outcome);
        pauseMs = retryPauseMs(++failures, outcome.retryAfterMs);
      }
    }
  }

  /** Waits for an event, and makes one attempt at the next that is wanted. Undefined if there was none. */
  private async step(): Promise<Outcome | undefined> {
    const { org, webhook, stopping } = this;
    const { replica, store, confirmLease, deliver } = this.context;
    const { seq } = this.progress ?? (await this.resume());
    if (!(await replica.waitForChange(org, seq, IDLE_MS, stopping.signal))) {
      if (!stopping.signal.aborted && !store.holds(webhook.id, this.progress)) await this.save({});
      return undefined;
    }

    // Catching up first makes an acknowledged erasure, or this webhook's deletion, hold for the attempt.
    await Promise.all([replica.current(org.id), confirmLease()?.catch(blameSideStore)]);
    if (stopping.signal.aborted) return undefined;
    requireRunning(org);
    const next = this.nextAfter(seq);
    if (typeof next === 'number') {
      await this.save({ ...this.positionAt(next), lastError: null });
      return undefined;
    }
    const outcome = await deliver(webhook, next, this.cutOff.signal);
    const lastDeliveredAt = new Date().toISOString();
    if (outcome.delivered)
      await this.save({ seq: next.event.seq, hash: next.record.hash, lastDeliveredAt, lastError: null });
    return outcome;
  }

  /** Begins at the webhook's creation, unless the stored position is a place in this very journal. */
  private async resume(): Promise<Progress> {
    const { replica, store, logger } = this.context;
    const stored = await store.read(this.webhook.id).catch(blameSideStore);
    await replica.current(this.org.id);
    if (stored && stored.hash === this.positionAt(stored.seq).hash) return (this.progress = stored);
    if (stored) logger.warn(this.logFields, "A webhook's position is not in this journal, so it starts again");
    this.progress = { ...this.positionAt(this.webhook.seq), lastDeliveredAt: null, lastError: null };
    await this.save({});
    return this.progress;
  }

  /** The first wanted event after `seq`, or else the `seq` up to which there is none. */
  private nextAfter(seq: number): StoredEvent | number {
    const { types, format } = this.webhook;
    const isSlack = format === 'slack';
    const isWanted = (type: string) => types?.includes(type) ?? !(isSlack && UPLOAD_TYPES.includes(type));
    const last = Math.min(this.org.seq, seq + SCANNED_AT_ONCE);
    const range = { after: seq, before: last + 1, limit: types || isSlack ? SCANNED_AT_ONCE : 1 };
    const past = this.context.replica.pastOf(this.org.id);
    for (const stored of past.search({ ...range, withoutFiles: !isWanted('FilePartStored') })) {
      if (isWanted(stored.event.type)) return stored;
    }
    return last;
  }

  private positionAt(seq: number): Pick<Progress, 'seq' | 'hash'> {
    return { seq, hash: this.context.replica.pastOf(this.org.id).hashAt(seq) };
  }

  /** A failure to save, as on a full disk, holds up no delivery. It only means more repeats after a restart. */
  private async save(change: Partial<Progress>): Promise<void> {
    if (this.progress === undefined) return;
    this.progress = { ...this.progress, ...change };
    try {
      await this.context.store.save(this.webhook.id, this.progress);
      this.isSaved = true;
    } catch (error) {
      if (this.isSaved) this.context.logger.warn({ ...this.logFields, err: error }, "Cannot save a webhook's position");
      this.isSaved = false;
    }
  }

  private async noteFailure({ error, err }: Attempt): Promise<void> {
    if (error === this.lastError) return;
    this.context.logger.warn({ ...this.logFields, err }, `A webhook is failing. ${error ?? ''}`);
    if (this.progress === undefined) this.errorOfResume = error;
    else await this.save({ lastError: error });
  }

  private get lastError(): string | null {
    return this.progress === undefined ? this.errorOfResume : this.progress.lastError;
  }

  private get logFields(): object {
    return { org: this.org.id, webhook: this.webhook.id };
  }
}
