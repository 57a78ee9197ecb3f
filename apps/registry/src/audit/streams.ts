import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { asksForEvents, lastEventIdOf, prepareStream } from '#http';
import { StreamLimit, Timeouts } from '#limits';
import { Lifecycle } from '#server';
import type { MemberContext } from '../access/request-context.js';
import { Replica } from '../journal/replica.js';

/** A stream's pages are small, since a slow reader keeps one or two of them in memory. */
export const STREAM_PAGE_BYTES = 64 * 1024;

/** What an event counts against the size of a page. */
export const bodyLength = ({ bodyLine }: { bodyLine: string | undefined }): number => bodyLine?.length ?? 0;

export interface Message {
  id: string;
  data: object;
}

/** Returns the next messages of a stream. It is called again at once while `hasMore` is true. */
export type Source = () => { messages: Message[]; hasMore: boolean };

/**
 * Serves the answers that stay open: event streams, downloads and long polls. They read history
 * only as fast as the client takes it, so nothing is queued for a slow client, and there is no gap
 * between old events and new ones.
 */
@Injectable()
export class Streams {
  private readonly open: StreamLimit;

  constructor(
    private readonly replica: Replica,
    private readonly timeouts: Timeouts,
    { stopping }: Lifecycle,
  ) {
    this.open = new StreamLimit(stopping);
  }

  /** Server-sent events. The key and the role are checked again before each page. */
  events(ctx: MemberContext, source: Source): Readable {
    const ended = this.hold(ctx);
    const { replica, timeouts } = this;
    async function* pump() {
      yield ': open\n\n';
      while (!ended.aborted && ctx.isStillAllowed()) {
        const { seq } = ctx.org;
        const { bytes, hasMore } = encodedPage(source);
        if (bytes.length > 0) yield bytes;
        if (hasMore) await setImmediate();
        else if (!(await replica.waitForChange(ctx.org, seq, timeouts.heartbeatMs, ended))) yield ': idle\n\n';
      }
    }
    // A download must not have this header: with it, Node's `fetch` takes a broken connection for
    // the body's end.
    ctx.exchange.reply.header('connection', 'close');
    return this.send(ctx, 'text/event-stream', pump());
  }

  /** A download that ends early breaks its connection, so that nobody takes it for whole. */
  download(ctx: MemberContext, type: string, chunks: Iterable<string>): Readable {
    const ended = this.hold(ctx);
    async function* pump() {
      for (const chunk of chunks) {
        yield chunk;
        await setImmediate();
        if (ended.aborted || !ctx.isStillAllowed()) throw new Error('The download was cut short');
      }
    }
    return this.send(ctx, type, pump());
  }

  /** Calls `ask` at each change of the org, until its answer is worth giving or time is up. */
  async poll<T>(ctx: MemberContext, waitMs: number, ask: () => T, isWorthGiving: (answer: T) => boolean): Promise<T> {
    let answer = ask();
    if (waitMs === 0 || isWorthGiving(answer)) return answer;
    const ended = this.hold(ctx);
    const deadline = performance.now() + waitMs;
    while (!isWorthGiving(answer) && performance.now() < deadline) {
      const changed = await this.replica.waitForChange(ctx.org, ctx.org.seq, deadline - performance.now(), ended);
      if (!changed || !ctx.isStillAllowed()) break;
      answer = ask();
    }
    return answer;
  }

  private send({ exchange: { reply } }: MemberContext, type: string, chunks: AsyncIterable<string | Buffer>): Readable {
    prepareStream(reply, type);
    return Readable.from(chunks, { objectMode: false });
  }

  private hold({ org, caller, exchange: { reply } }: MemberContext): AbortSignal {
    return this.open.hold(org.id, caller, reply);
  }
}

/** Encodes a page at once, so that it waits for a slow client as bytes outside the heap. */
function encodedPage(source: Source) {
  const { messages, hasMore } = source();
  const text = messages.map(({ id, data }) => `id: ${id}\ndata: ${JSON.stringify(data)}\n\n`).join('');
  return { bytes: Buffer.from(text), hasMore };
}

export const wantsStream = ({ exchange }: MemberContext): boolean => asksForEvents(exchange.request);

export const lastEventId = ({ exchange }: MemberContext): string | undefined => lastEventIdOf(exchange.request);
