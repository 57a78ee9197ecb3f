import { PassThrough, type Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Refusal } from '#api';
import { expiryOf } from '#domain';
import { StreamLimit } from '#limits';
import { Lifecycle } from '#server';
import { Logger } from '#telemetry';
import { Calls } from '../calls/calls.js';
import { CallAuthorizer, type CallContext } from '../access/call-authorizer.js';
import { Model } from '../model/model.js';
import { ThrottledQueue } from './throttled-queue.js';
import { Prompts } from './prompts.js';

/** A token's expiry is checked in steps, because the clock can jump and long timers overflow. */
const MAX_TIMER_MS = 15_000;

export interface Listener {
  /** The fingerprint of the prompt list that the client is taken to have. */
  fingerprint: string;
  notify: (fingerprint: string) => void;
  end: () => void;
}

/**
 * Tells MCP clients when their prompts and resources change, which they do together, since a
 * version fixes both. Every instance reads the whole model, so each sees every write.
 */
@Injectable()
export class ChangeNotifier {
  private readonly streams: StreamLimit;
  private readonly checks = new ThrottledQueue();

  constructor(
    private readonly model: Model,
    private readonly authorizer: CallAuthorizer,
    private readonly calls: Calls,
    private readonly logger: Logger,
    { stopping }: Lifecycle,
  ) {
    this.streams = new StreamLimit(stopping);
  }

  /**
   * Reserves a stream, or refuses if too many are open. Call the returned function to start
   * watching, once there is a stream to write to.
   */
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

    // No write announces that a key or token has expired, so a timer ends its stream.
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
    awaitExpiry(expiryOf(ctx.caller.key));
  }

  /** Returns undefined if the stream must end, as when the caller has lost their access. */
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

const listChanged = (list: string) => JSON.stringify({ jsonrpc: '2.0', method: `notifications/${list}/list_changed` });

/** Only the last event has the id, so a client that is cut off between the two hears both again. */
const eventsOf = (id: string) => `data: ${listChanged('resources')}\n\nid: ${id}\ndata: ${listChanged('prompts')}\n\n`;

const FINGERPRINT = /^[\w-]+$/;

/** Clients of earlier revisions fail on an event without data. */
const FIRST_WITH_EMPTY_EVENTS = '2025-11-25';

/**
 * Makes the notification stream for MCP revisions before 2026-07-28. The SDK's own is tied to a
 * session, and so to one instance. Here an event's id is the list's fingerprint, so any instance
 * can tell whether a reconnecting client missed a change. `fingerprint` may come from the client.
 */
export function changeStream(
  request: FastifyRequest,
  fingerprint: string,
  heartbeatMs: number,
): { body: Readable; listener: Listener } {
  const body = new PassThrough();
  const takesEmptyEvents = String(request.headers['mcp-protocol-version'] ?? '') >= FIRST_WITH_EMPTY_EVENTS;
  // The id is sent on a reconnection too, or the official client would forget it.
  body.write(takesEmptyEvents && FINGERPRINT.test(fingerprint) ? `id: ${fingerprint}\ndata: \n\n` : ': open\n\n');
  const heartbeat = setInterval(() => body.write(': idle\n\n'), heartbeatMs);
  const end = () => {
    clearInterval(heartbeat);
    body.end();
  };
  return { body, listener: { fingerprint, end, notify: (id) => body.write(eventsOf(id)) } };
}
