import { setTimeout } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import type { SkillRow } from '#domain';
import { SideStore } from '#log';
import { Lifecycle } from '#server';
import { Logger } from '#telemetry';
import { Counter } from '#usage';
import type { CallContext } from '../access/call-authorizer.js';

/** A process that is killed loses the calls of this long. */
const FLUSH_MS = 2000;
/** A stopping server waits this long for its last counts to be stored. */
const LAST_FLUSH_MS = 4000;

/** Counts skill calls in memory, and stores the counts in the background, so that no call waits or fails for them. */
@Injectable()
export class UsageReporter implements OnModuleInit, OnModuleDestroy {
  private readonly counter: Counter;

  constructor(
    store: SideStore,
    private readonly logger: Logger,
    private readonly lifecycle: Lifecycle,
  ) {
    this.counter = new Counter(store);
  }

  count({ org }: CallContext, workspace: string, skill: SkillRow): void {
    this.counter.count(org.id, skill, workspace);
  }

  onModuleInit(): void {
    void this.flushUntil(this.lifecycle.stopping);
  }

  /** Nest calls this after the last request has been answered, and before the log is closed. */
  async onModuleDestroy(): Promise<void> {
    const tooLate = setTimeout(LAST_FLUSH_MS, undefined, { ref: false }).then(() => {
      throw new Error(`The side store did not answer in ${LAST_FLUSH_MS} ms.`);
    });
    await Promise.race([this.counter.flush(), tooLate]).catch((error: unknown) => {
      this.logger.warn({ err: error }, 'The latest usage counts could not be stored, and may be lost');
    });
  }

  private async flushUntil(signal: AbortSignal): Promise<void> {
    let hasWarned = false;
    while (await setTimeout(FLUSH_MS, true, { signal, ref: false }).catch(() => false)) {
      try {
        await this.counter.flush();
        hasWarned = false;
      } catch (error) {
        if (!hasWarned && !signal.aborted)
          this.logger.warn({ err: error }, 'Usage counts cannot be stored for now, and wait in memory');
        hasWarned = true;
      }
    }
  }
}
