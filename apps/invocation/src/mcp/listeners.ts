import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Refusal } from '#api';
import { StreamLimit } from '#limits';
import { Lifecycle } from '#server';
import { Logger } from '#telemetry';
import { Calls } from '../calls/calls.js';
import { CallAuthorizer, type CallContext } from '../access/call-authorizer.js';
import { Model } from '../model/model.js';
import { PacedWork } from './paced-work.js';
import { Prompts } from './prompts.js';

/** A token's expiry is checked in steps, because the clock can jump and long timers overflow. */
const MAX_TIMER_MS = 15_000;

export interface Listener {
  /** Of the list that the client is taken to have. */
  fingerprint: string;
  notify: (fingerprint: string) => void;
  end: () => void;
}

/** Tells clients of changes to their own lists. Every instance reads the whole model, so each hears of every write. */
@Injectable()
export class Listeners {
  private readonly streams: StreamLimit;
  private readonly checks = new PacedWork();

  constructor(
    private readonly model: Model,
    private readonly authorizer: CallAuthorizer,
    private readonly calls: Calls,
    private readonly logger: Logger,
    { stopping }: Lifecycle,
  ) {
    this.streams = new StreamLimit(stopping);
  }

  /** Refuses if too many are open. The function that comes back starts the watch, once there is a stream to write to. */
  reserve(ctx: CallContext, workspaceId: string, reply: FastifyReply): (listener: Listener) => void {
    const closed = this.streams.hold(ctx.org.id, ctx.caller, reply);
    return (listener) => {
      if (closed.aborted) listener.end();
      else this.watch(ctx, workspaceId, listener, closed);
    };
  }

  private watch(ctx: CallContext, workspaceId: string, listener: Listener, closed: AbortSignal): void {
    let { fingerprint: known } = listener;
    const check = () => {
      const fingerprint = this.fingerprintNow(ctx, workspaceId);
      if (fingerprint === undefined) stop();
      else if (fingerprint !== known) listener.notify((known = fingerprint));
    };
    const schedule = () => this.checks.add(ctx.org.id, check);
    const unlisten = this.model.listen(ctx.org.id, schedule);

    // A token's end comes with no write.
    let expiry: NodeJS.Timeout | undefined;
    const awaitExpiry = (expiresAt: number) => {
      if (Date.now() >= expiresAt) stop();
      else expiry = setTimeout(awaitExpiry, Math.min(expiresAt - Date.now(), MAX_TIMER_MS), expiresAt);
    };

    const stop = () => {
      closed.removeEventListener('abort', stop);
      unlisten();
      clearTimeout(expiry);
      this.checks.cancel(ctx.org.id, check);
      listener.end();
    };
    closed.addEventListener('abort', stop);
    schedule();
    if (ctx.claim.login) awaitExpiry(ctx.claim.login.expiresAt);
  }

  /** Undefined if the stream must end. */
  private fingerprintNow(earlier: CallContext, workspaceId: string): string | undefined {
    try {
      const ctx = this.authorizer.reauthorize(earlier);
      return ctx && new Prompts(this.calls, ctx, workspaceId).fingerprint();
    } catch (error) {
      if (!(error instanceof Refusal)) this.logger.error({ err: error }, 'An MCP stream failed');
      return undefined;
    }
  }
}
