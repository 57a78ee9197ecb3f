import type { Log } from '#log';

/** How often the barrier is passed in the background, and how long each of those tries may take. */
const POLL_MS = 1000;
/** How long a request waits for a log that has stopped answering, in case it has just come back. */
const RECHECK_MS = 100;
/** A timer that fires this late shows that the process was frozen, so the log may well have answered. */
const FROZEN_MS = 250;

/** What the barrier knows of one partition of the journal. */
class Progress {
  /** The offset of the first journal record that the projections lack. */
  applied = 0;
  /** The highest end of the partition that the log has reported. */
  end = 0;
  /** When the last barrier that passed was started: the reader has everything acknowledged before then. */
  freshAt = -Infinity;
  failing = false;
  /** How many queries for the end the log has answered. */
  answers = 0;
  /** Whether a query has timed out with no answer to any query since it was sent. */
  isSilent = false;
  recheckedAt = -Infinity;
  readonly waiters = new Set<() => void>();

  learn(end: number): void {
    this.end = Math.max(this.end, end);
    this.answers++;
    if (!this.isSilent) return;
    this.isSilent = false;
    this.wake();
  }

  wake(): void {
    for (const check of this.waiters) check();
  }
}

/**
 * A read barrier. To pass it is to ask the log where a partition of the journal ends, and to wait
 * until a role's projections have come that far. They then hold every write acknowledged before.
 */
export class Barrier {
  /** Resolves once every partition's barrier has passed. */
  readonly ready: Promise<void>;
  isReady = false;
  /** Hears of every barrier that does not pass, in the background or for a request. */
  onFailure: (() => void) | undefined;
  private markReady = (): void => undefined;
  private readonly partitions: Progress[];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly log: Log) {
    this.partitions = Array.from({ length: log.partitions }, () => new Progress());
    this.ready = new Promise((resolve) => (this.markReady = resolve));
  }

  /** Passes every partition's barrier now and each second, so that an outage is known before a request meets it. */
  start(): void {
    const passAll = async () => {
      await Promise.all(this.partitions.map(async (_, partition) => this.pass(partition, POLL_MS)));
      this.isReady = this.partitions.every(({ freshAt }) => freshAt > -Infinity);
      if (this.isReady) this.markReady();
    };
    this.timer = setInterval(() => void passAll(), POLL_MS);
    void passAll();
  }

  stop(): void {
    clearInterval(this.timer);
  }

  /** The reader has applied every journal record before this offset. */
  advance(partition: number, applied: number): void {
    const progress = this.progressOf(partition);
    progress.applied = applied;
    progress.wake();
  }

  /** Checks the conditions given to `until` again, because something other than the applied offset has changed. */
  wake(partition: number): void {
    this.progressOf(partition).wake();
  }

  /** Whether the reader got everything acknowledged before this call, in time. It never rejects. */
  pass(partition: number, timeoutMs: number): boolean | Promise<boolean> {
    const progress = this.progressOf(partition);
    const startedAt = performance.now();
    const { answers } = progress;
    const settle = (passed: boolean) => {
      if (progress.freshAt <= startedAt) progress.failing = !passed;
      if (passed) progress.freshAt = Math.max(progress.freshAt, startedAt);
      else {
        if (progress.answers === answers && !wasFrozen(startedAt, timeoutMs)) progress.isSilent = true;
        this.onFailure?.();
      }
      return passed;
    };

    const query = this.log.endOffset('journal', partition);
    let end = Infinity;
    const learn = (offset: number) => {
      end = offset;
      progress.learn(offset);
    };
    if (typeof query === 'number') {
      learn(query);
      if (progress.applied >= end) return settle(true);
    }
    const { result, check, giveUp } = wait(progress, () => progress.applied >= end, timeoutMs);
    if (typeof query !== 'number') query.then(learn).then(check, giveUp);
    return result.then(settle);
  }

  /**
   * The offset after everything acknowledged before this call, or undefined if the log is down. Once barriers have
   * found the log silent, this waits only briefly, so that an outage does not cost every request its whole time-out.
   */
  async findEnd(partition: number, timeoutMs: number): Promise<number | undefined> {
    const progress = this.progressOf(partition);
    if (progress.isSilent && !(await this.recheck(partition))) return undefined;
    const startedAt = performance.now();
    const end = await this.askEnd(partition, timeoutMs);
    return end === undefined && wasFrozen(startedAt, timeoutMs) ? this.askEnd(partition, timeoutMs) : end;
  }

  /** Whether the condition, checked whenever the partition advances, came true in time. */
  until(partition: number, condition: () => boolean, timeoutMs: number): Promise<boolean> {
    return condition() ? Promise.resolve(true) : wait(this.progressOf(partition), condition, timeoutMs).result;
  }

  /** 0 unless the partition's latest barrier failed; then the time since the last one that passed, or Infinity. */
  stalenessMs(partition: number): number {
    const { failing, freshAt } = this.progressOf(partition);
    return failing || freshAt === -Infinity ? performance.now() - freshAt : 0;
  }

  get worstStalenessMs(): number {
    return Math.max(...this.partitions.map((_, partition) => this.stalenessMs(partition)));
  }

  /** Journal records known to exist and not yet applied. */
  get lag(): number {
    return this.partitions.reduce((sum, { end, applied }) => sum + Math.max(0, end - applied), 0);
  }

  /** Whether a silent log answers again. Requests share these queries, since each is retried for seconds. */
  private recheck(partition: number): Promise<boolean> {
    const progress = this.progressOf(partition);
    if (performance.now() - progress.recheckedAt >= RECHECK_MS) {
      progress.recheckedAt = performance.now();
      void this.askEnd(partition, RECHECK_MS);
    }
    return this.until(partition, () => !progress.isSilent, RECHECK_MS);
  }

  private async askEnd(partition: number, timeoutMs: number): Promise<number | undefined> {
    const progress = this.progressOf(partition);
    const query = Promise.resolve(this.log.endOffset('journal', partition));
    let end: number | undefined;
    const { result, check, giveUp } = wait(progress, () => end !== undefined, timeoutMs);
    query.then((offset) => progress.learn((end = offset))).then(check, giveUp);
    await result;
    return end;
  }

  private progressOf(partition: number): Progress {
    const progress = this.partitions[partition];
    if (progress === undefined) throw new RangeError(`There is no partition ${partition}`);
    return progress;
  }
}

const wasFrozen = (startedAt: number, timeoutMs: number) => performance.now() - startedAt > timeoutMs + FROZEN_MS;

function wait({ waiters }: Progress, condition: () => boolean, timeoutMs: number) {
  let resolve: (passed: boolean) => void;
  const result = new Promise<boolean>((settle) => (resolve = settle));
  const finish = (passed: boolean) => {
    clearTimeout(timer);
    waiters.delete(check);
    resolve(passed);
  };
  const check = () => {
    if (condition()) finish(true);
  };
  const giveUp = () => finish(false);
  const timer = setTimeout(giveUp, timeoutMs);
  waiters.add(check);
  return { result, check, giveUp };
}
