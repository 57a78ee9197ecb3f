import type { FastifyReply, FastifyRequest } from 'fastify';
import { Refusal } from '#api';
import type { Readiness } from './health.controller.js';
import { cutOffIfStalled } from './stall.js';
import { whenOver } from './when-over.js';

const MAX_OPEN_PER_ORG = 200;

/** How often a quiet stream says something, so that its reader and the proxies between know that it lives. */
export const HEARTBEAT_MS = 15_000;

/** Bounds one service's answers that stay open. */
export class OpenStreams {
  private readonly open = new Map<string, number>();

  constructor(private readonly readiness: Readiness) {}

  /** Takes one of the org's places until the reply closes. The signal tells of the reader's leaving, or the server's. */
  hold(org: string, reply: FastifyReply): AbortSignal {
    if (reply.raw.closed) return AbortSignal.abort();
    const count = this.open.get(org) ?? 0;
    if (count >= MAX_OPEN_PER_ORG) {
      const detail = `This org has ${MAX_OPEN_PER_ORG} streams open on this instance. Close one.`;
      throw new Refusal('rate_limited', detail, { retryAfter: 5 });
    }
    this.open.set(org, count + 1);
    const ended = new AbortController();
    const end = () => ended.abort();
    const { stopping } = this.readiness;
    if (stopping.aborted) end();
    stopping.addEventListener('abort', end, { signal: ended.signal });
    whenOver(reply, () => {
      this.open.set(org, (this.open.get(org) ?? 1) - 1);
      end();
    });
    return ended.signal;
  }
}

export function prepareStream(reply: FastifyReply, type: string): void {
  cutOffIfStalled(reply.raw);
  // The last header keeps nginx from buffering.
  reply.type(type).headers({ 'cache-control': 'no-store', 'x-accel-buffering': 'no' });
}

export const asksForEvents = ({ headers }: FastifyRequest): boolean =>
  headers.accept?.includes('text/event-stream') ?? false;

/** Where a reader was when it lost its connection. It wins over the URL, which is as old as the stream. */
export const lastEventIdOf = ({ headers }: FastifyRequest): string | undefined =>
  String(headers['last-event-id'] ?? '') || undefined;
