import { setMaxListeners } from 'node:events';

/** Whether a server is ready, stopping or has failed, and what it has to release at its end. */
export class Lifecycle {
  /** Set once the server has caught up and its services have done their start-up work. */
  isStarted = false;
  /** Rejects with the first error that `fail` is given. */
  readonly failure: Promise<never>;
  /** Reports that the server cannot go on. */
  fail: (error: unknown) => void = () => undefined;
  private readonly stopper = new AbortController();
  /** Aborts when the server begins to close, so that streams and background work can end. */
  readonly stopping: AbortSignal = this.stopper.signal;
  private readonly resources: (() => unknown)[] = [];

  constructor() {
    this.failure = new Promise((_, reject) => (this.fail = reject));
    this.failure.catch(() => undefined);
    // Every open stream listens to this signal.
    setMaxListeners(0, this.stopping);
  }

  stop(): void {
    this.stopper.abort(new Error('The server was closed.'));
  }

  /**
   * Registers how to release a resource. A start that was cut short can still acquire one, such as
   * a late connection to Kafka. That one is released at once, and the start ends with an error.
   */
  async onRelease(release: () => unknown): Promise<void> {
    if (this.stopping.aborted) await release();
    else this.resources.push(release);
    this.stopping.throwIfAborted();
  }

  /**
   * Releases the resources, newest first. This is no Nest hook, because Nest runs none if it failed
   * to create the application, and hides a hook's error.
   */
  async releaseAll(): Promise<void> {
    for (const release of this.resources.reverse()) await release();
  }
}
