import { getHeapStatistics } from 'node:v8';
import { Injectable } from '@nestjs/common';
import { MAX_FILE_BYTES, Refusal } from '#api';
import { onResponseClosed } from '#http';
import { ByteSemaphore, Timeouts } from '#limits';
import type { CallContext } from '../access/call-authorizer.js';

const SHARE_OF_HEAP = 1 / 4;
/** A file is held as base64, as JSON, and in two copies of that. */
const COST = 6;
/** Even a small file is read with the whole journal record that holds it. */
const RECORD_BYTES = 2 * 2 ** 20;

/** Waits until an answer of this many bytes may be built, or refuses. */
export type Reserve = (bytes: number) => Promise<void>;

/**
 * Limits the memory of the MCP answers that are being built from files, since JSON-RPC cannot
 * stream one. An answer that is built counts against the limit on unread answers instead.
 */
@Injectable()
export class ReadLimit {
  private readonly semaphore = new ByteSemaphore(getHeapStatistics().heap_size_limit * SHARE_OF_HEAP);

  constructor(private readonly timeouts: Timeouts) {}

  /**
   * Runs the work of one HTTP request. A batch reserves all that it may need at once, because two
   * that each held a part could wait for each other.
   */
  async run<R>(ctx: CallContext, isBatch: boolean, work: (reserve: Reserve) => Promise<R>): Promise<R> {
    let turn: Promise<number> | undefined;
    let total = 0;
    const reserve: Reserve = async (bytes) => {
      if (total + bytes > MAX_FILE_BYTES) {
        const limit = `A batch may read ${MAX_FILE_BYTES / 2 ** 20} MiB in all.`;
        throw new Refusal('invalid_request', `${limit} Send this message in a request of its own.`);
      }
      total += bytes;
      const cost = (isBatch ? MAX_FILE_BYTES : bytes) * COST + RECORD_BYTES;
      await (turn ??= this.acquire(ctx, cost));
    };
    try {
      return await work(reserve);
    } finally {
      // A batch that repeats an id is answered early. Its other messages must reserve nothing now.
      total = Infinity;
      void turn?.then(
        // The answer leaves the heap only once the event loop has turned.
        (held) => setImmediate(() => this.semaphore.release(ctx.org.id, held)),
        () => undefined,
      );
    }
  }

  private acquire({ org, reply }: CallContext, bytes: number): Promise<number> {
    return new Promise((resolve, reject) => {
      const giveUp = () => {
        clearTimeout(timer);
        leave();
        reject(new Refusal('unavailable', 'Too many files are being read. Try again.'));
      };
      const timer = setTimeout(giveUp, this.timeouts.fileTurnMs);
      const leave = this.semaphore.acquire(org.id, bytes, () => {
        clearTimeout(timer);
        resolve(bytes);
      });
      onResponseClosed(reply, giveUp);
    });
  }
}
