import { getHeapStatistics } from 'node:v8';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Refusal } from '#api';
import { onResponseClosed } from '#http';
import { ByteSemaphore, type OwnerOf } from './byte-semaphore.js';

/** Up to this size nothing is counted, so an ordinary call never waits. */
const SMALL_BODY_BYTES = 16 * 1024;

const SHARE_OF_HEAP = 1 / 8;
/** Parsed JSON takes many times its length. A route that parses its own body bounds that itself. */
const PARSED_COST = 4;

/** Makes large bodies take turns. One that waits is not read, so it costs only its socket. */
export function limitLargeBodies(
  fastify: FastifyInstance,
  ownerOf: OwnerOf,
  patienceMs: number,
  semaphore = new ByteSemaphore(getHeapStatistics().heap_size_limit * SHARE_OF_HEAP),
): void {
  fastify.addHook('preParsing', (request, reply, payload, done) => {
    const isChunked = request.headers['transfer-encoding'] !== undefined;
    const length = Number(request.headers['content-length'] ?? 0);
    // Fastify refuses one that is declared too large without reading it.
    if (!isChunked && (length <= SMALL_BODY_BYTES || length > request.routeOptions.bodyLimit)) {
      done(null, payload);
      return;
    }
    const { bodyLimit, config } = request.routeOptions;
    const cost = config.bodyAsText ? 1 : PARSED_COST;
    ownerOf(request)
      .then((owner) => takeTurn(semaphore, owner, (isChunked ? bodyLimit : length) * cost, reply, patienceMs))
      .then((keepOnly) => {
        done(null, payload);
        if (isChunked) countBody(request, (bytes) => keepOnly(bytes * cost));
      }, done);
  });
}

/** Resolves with a way to give a part back early. The rest goes back when the exchange is over. */
function takeTurn(semaphore: ByteSemaphore, owner: string, bytes: number, reply: FastifyReply, patienceMs: number) {
  return new Promise<(kept: number) => void>((resolve, reject) => {
    let held = 0;
    const keepOnly = (kept: number) => {
      const spare = held - kept;
      if (spare <= 0) return;
      held = kept;
      semaphore.release(owner, spare);
    };
    const giveUp = () => {
      clearTimeout(timer);
      leave();
      reject(new Refusal('unavailable', 'Too many large requests are under way, and nothing changed. Try again.'));
    };
    const timer = setTimeout(giveUp, patienceMs);
    const leave = semaphore.queue(owner, bytes, () => {
      clearTimeout(timer);
      held = bytes;
      resolve(keepOnly);
    });
    onResponseClosed(reply, () => (held === 0 ? giveUp() : keepOnly(0)));
  });
}

function countBody({ raw }: FastifyRequest, onEnd: (bytes: number) => void): void {
  let bytes = 0;
  raw.on('data', (chunk: Buffer) => (bytes += chunk.length)).once('end', () => onEnd(bytes));
}
