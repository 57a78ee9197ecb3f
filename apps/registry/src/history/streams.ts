import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Refusal } from '#api';
import { Readiness } from '#http';
import type { MemberVisit } from '../access/visit.js';
import { Replica } from '../journal/replica.js';

const MAX_OPEN_PER_ORG = 200;
const HEARTBEAT_MS = 15_000;

/** A reader that takes nothing for this long is cut off. It can resume where it was. */
const STALL_MS = 60_000;

export interface Message {
  id: string;
  data: object;
}

/** Gives the messages after those that it gave before. It is called again at once while it says that there are more. */
export type Source = () => { messages: Message[]; hasMore: boolean };

/**
 * Answers that stay open. They pull from history as fast as the reader takes it, so nothing is queued for a slow one, and
 * the switch from old events to new ones can have no gap.
 */
@Injectable()
export class Streams {
  private readonly open = new Map<string, number>();

  constructor(
    private readonly replica: Replica,
    private readonly readiness: Readiness,
  ) {}

  /** Server-sent events. The key and the role are checked again before each page. */
  events(visit: MemberVisit, source: Source): Readable {
    const ended = this.hold(visit);
    const { replica } = this;
    async function* pump() {
      yield ': open\n\n';
      while (!ended.aborted && visit.isStillAllowed()) {
        const { seq } = visit.org;
        const { messages, hasMore } = source();
        if (messages.length > 0)
          yield messages.map(({ id, data }) => `id: ${id}\ndata: ${JSON.stringify(data)}\n\n`).join('');
        if (hasMore) await setImmediate();
        else if (!(await replica.passes(visit.org, seq, HEARTBEAT_MS, ended))) yield ': idle\n\n';
      }
    }
    // Not on a download: with this header, Node's `fetch` takes a broken connection for the body's end.
    visit.exchange.reply.header('connection', 'close');
    return this.send(visit, 'text/event-stream', pump());
  }

  /** A download. If it has to end early the connection is broken, so that the reader cannot take it for whole. */
  download(visit: MemberVisit, type: string, chunks: Iterable<string>): Readable {
    const ended = this.hold(visit);
    async function* pump() {
      for (const chunk of chunks) {
        yield chunk;
        await setImmediate();
        if (ended.aborted || !visit.isStillAllowed()) throw new Error('The download was cut short');
      }
    }
    return this.send(visit, type, pump());
  }

  /** Asks again at each change of the org, until the answer is worth giving or the time is up. */
  async poll<T>(visit: MemberVisit, waitMs: number, ask: () => T, isWorthGiving: (answer: T) => boolean): Promise<T> {
    let answer = ask();
    if (waitMs === 0 || isWorthGiving(answer)) return answer;
    const ended = this.hold(visit);
    const deadline = performance.now() + waitMs;
    while (!isWorthGiving(answer) && performance.now() < deadline) {
      const changed = await this.replica.passes(visit.org, visit.org.seq, deadline - performance.now(), ended);
      if (!changed || !visit.isStillAllowed()) break;
      answer = ask();
    }
    return answer;
  }

  private send({ exchange: { reply } }: MemberVisit, type: string, chunks: AsyncIterable<string>): Readable {
    reply.raw.setTimeout(STALL_MS, () => reply.raw.destroy());
    // The last header keeps nginx from buffering.
    reply.type(type).headers({ 'cache-control': 'no-store', 'x-accel-buffering': 'no' });
    return Readable.from(chunks, { objectMode: false });
  }

  /** The signal tells of the reader's leaving, or the server's. */
  private hold({ org, exchange: { reply } }: MemberVisit): AbortSignal {
    if (reply.raw.closed) return AbortSignal.abort();
    const count = this.open.get(org.id) ?? 0;
    if (count >= MAX_OPEN_PER_ORG) {
      const detail = `This org has ${MAX_OPEN_PER_ORG} streams open on this instance. Close one.`;
      throw new Refusal('rate_limited', detail, { retryAfter: 5 });
    }
    this.open.set(org.id, count + 1);
    const ended = new AbortController();
    const end = () => ended.abort();
    const { stopping } = this.readiness;
    if (stopping.aborted) end();
    stopping.addEventListener('abort', end, { signal: ended.signal });
    reply.raw.once('close', () => {
      this.open.set(org.id, (this.open.get(org.id) ?? 1) - 1);
      end();
    });
    return ended.signal;
  }
}

export const wantsStream = ({ exchange }: MemberVisit): boolean =>
  exchange.request.headers.accept?.includes('text/event-stream') ?? false;

/** Where a browser's `EventSource` was when it lost its connection. It wins over the URL, which is as old as the stream. */
export const lastEventId = ({ exchange }: MemberVisit): string | undefined =>
  String(exchange.request.headers['last-event-id'] ?? '') || undefined;
