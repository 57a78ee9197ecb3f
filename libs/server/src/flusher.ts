import { setTimeout } from 'node:timers/promises';
import type { OnModuleDestroy, OnModuleInit } from '@nestjs/common';
import type { Logger } from '#telemetry';
import type { Lifecycle } from './lifecycle.js';

/** A process that is killed loses what it gathered in this long. */
const FLUSH_MS = 2000;
/** A stopping server waits this long for its last flush. */
const LAST_FLUSH_MS = 4000;

/** Stores in the background what requests gather in memory, so that no request waits for the side store or fails with it. */
export class Flusher implements OnModuleInit, OnModuleDestroy {
  /** `what` names the data in warnings, as in "usage counts". `flush` must keep what it could not store. */
  constructor(
    private readonly what: string,
    private readonly flush: () => Promise<void>,
    private readonly logger: Logger,
    private readonly lifecycle: Lifecycle,
  ) {}

  onModuleInit(): void {
    void this.flushUntil(this.lifecycle.stopping);
  }

  /** Nest calls this after the last request has been answered, and before the log is closed. */
  async onModuleDestroy(): Promise<void> {
    const tooLate = setTimeout(LAST_FLUSH_MS, undefined, { ref: false }).then(() => {
      throw new Error(`The side store did not answer in ${LAST_FLUSH_MS} ms.`);
    });
    await Promise.race([this.flush(), tooLate]).catch((error: unknown) => {
      this.logger.warn({ err: error }, `The latest ${this.what} could not be stored, and may be lost`);
    });
  }

  private async flushUntil(signal: AbortSignal): Promise<void> {
    let hasWarned = false;
    while (await setTimeout(FLUSH_MS, true, { signal, ref: false }).catch(() => false)) {
      try {
        await this.flush();
        hasWarned = false;
      } catch (error) {
        if (!hasWarned && !signal.aborted) {
          this.logger.warn({ err: error }, `The latest ${this.what} cannot be stored for now, and wait in memory`);
        }
        hasWarned = true;
      }
    }
  }
}
