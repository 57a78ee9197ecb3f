import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Refusal } from '#api';
import { HEARTBEAT_MS, Logger, OpenStreams, Readiness } from '#http';
import { Calls } from '../calls/calls.js';
import { Entrance, type Visit } from '../entrance.js';
import { Model } from '../model/model.js';
import { Prompts } from './prompts.js';

/** Lets a burst of writes become one notification. */
const SETTLE_MS = 50;
/** Comparing lists takes at most one part in this many of the process's time. */
const TIME_SHARE = 5;

export interface Listener {
  /** Of the list that the client is taken to have. */
  fingerprint: string;
  notify: (fingerprint: string) => void;
  end: () => void;
}

/** Tells clients of changes to their own lists. Every instance reads the whole model, so each hears of every write. */
@Injectable()
export class Listeners {
  private readonly streams: OpenStreams;
  private readonly due = new Set<() => void>();
  private isWorking = false;

  constructor(
    private readonly model: Model,
    private readonly entrance: Entrance,
    private readonly calls: Calls,
    private readonly logger: Logger,
    readiness: Readiness,
  ) {
    this.streams = new OpenStreams(readiness);
  }

  /** Refuses if the org has too many. The function that comes back starts the watch, once there is a stream to write to. */
  reserve(visit: Visit, workspaceId: string, reply: FastifyReply): (listener: Listener) => void {
    const closed = this.streams.hold(visit.org.id, reply);
    return (listener) => {
      if (closed.aborted) listener.end();
      else this.watch(visit, workspaceId, listener, closed);
    };
  }

  private watch(visit: Visit, workspaceId: string, listener: Listener, closed: AbortSignal): void {
    let { fingerprint: known } = listener;
    const check = () => {
      const fingerprint = this.fingerprintNow(visit, workspaceId);
      if (fingerprint === undefined) stop();
      else if (fingerprint !== known) listener.notify((known = fingerprint));
    };
    const schedule = () => this.schedule(check);
    const unlisten = this.model.listen(visit.org.id, schedule);

    // A token's end comes with no write.
    let expiry: NodeJS.Timeout | undefined;
    const awaitExpiry = (expiresAt: number) => {
      if (Date.now() >= expiresAt) stop();
      else expiry = setTimeout(awaitExpiry, Math.min(expiresAt - Date.now(), HEARTBEAT_MS), expiresAt);
    };

    const stop = () => {
      closed.removeEventListener('abort', stop);
      unlisten();
      clearTimeout(expiry);
      this.due.delete(check);
      listener.end();
    };
    closed.addEventListener('abort', stop);
    schedule();
    if (visit.claim.login) awaitExpiry(visit.claim.login.expiresAt);
  }

  /** Undefined if the stream must end. */
  private fingerprintNow(earlier: Visit, workspaceId: string): string | undefined {
    try {
      const visit = this.entrance.revisit(earlier);
      return visit && new Prompts(this.calls, visit, workspaceId).fingerprint();
    } catch (error) {
      if (!(error instanceof Refusal)) this.logger.error({ err: error }, 'An MCP stream failed');
      return undefined;
    }
  }

  private schedule(check: () => void): void {
    this.due.add(check);
    if (!this.isWorking) void this.work();
  }

  /** One list at a time, with rests, so that many listeners with long lists cannot hold calls up. */
  private async work(): Promise<void> {
    this.isWorking = true;
    await sleep(SETTLE_MS);
    for (const check of this.due) {
      this.due.delete(check);
      const startedAt = performance.now();
      check();
      await sleep((performance.now() - startedAt) * (TIME_SHARE - 1));
    }
    this.isWorking = false;
  }
}
