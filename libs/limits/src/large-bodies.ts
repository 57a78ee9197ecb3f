import { getHeapStatistics } from 'node:v8';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Refusal } from '#api';
import { isForm, MAX_FORM_BYTES, onResponseClosed } from '#http';
import { ByteSemaphore, type OwnerOf } from './byte-semaphore.js';

/** Bodies up to this size are not counted, so an ordinary call never waits. */
const SMALL_BODY_BYTES = 16 * 1024;

const SHARE_OF_HEAP = 1 / 8;
/**
 * Parsed JSON takes several times the memory of its text, so its bytes count this many times. A
 * route that parses its own body limits that memory itself.
 */
const PARSED_COST = 4;

/**
 * Limits the memory that large request bodies use together. A request that does not fit waits
 * without being read, so it costs only its socket.
 */
export function limitLargeBodies(
  fastify: FastifyInstance,
  ownerOf: OwnerOf,
  timeoutMs: number,
  semaphore = new ByteSemaphore(getHeapStatistics().heap_size_limit * SHARE_OF_HEAP),
): void {
  fastify.addHook('preParsing', (request, reply, payload, done) => {
    const isChunked = request.headers['transfer-encoding'] !== undefined;
    const length = Number(request.headers['content-length'] ?? 0);
    const { config } = request.routeOptions;
    const hasFiles = config.takesFiles && isForm(request);
    const bodyLimit = hasFiles ? MAX_FORM_BYTES : request.routeOptions.bodyLimit;
    // A body whose declared length is over the limit is refused without being read.
    if (!isChunked && (length <= SMALL_BODY_BYTES || length > bodyLimit)) {
      done(null, payload);
      return;
    }
    const cost = hasFiles || config.bodyAsText ? 1 : PARSED_COST;
    ownerOf(request)
      .then((owner) => reserve(semaphore, owner, (isChunked ? bodyLimit : length) * cost, reply, timeoutMs))
      .then((keepOnly) => {
        done(null, payload);
        // Counting a form's bytes would start them flowing before its route reads them.
        if (isChunked && !hasFiles) countBody(request, (bytes) => keepOnly(bytes * cost));
      }, done);
  });
}

/**
 * Waits until the bytes are reserved, and releases them when the response closes. It resolves to a
 * function that shrinks the reservation, for when a chunked body's real size is known.
 */
function reserve(semaphore: ByteSemaphore, owner: string, bytes: number, reply: FastifyReply, timeoutMs: number) {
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
    const timer = setTimeout(giveUp, timeoutMs);
    const leave = semaphore.acquire(owner, bytes, () => {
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
