import type { ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { Refusal } from '#api';
import { onResponseClosed } from '#http';
import { ByteSemaphore, type OwnerOf } from './byte-semaphore.js';

/** The system's own buffers take an answer of this size whole. */
const SMALL_ANSWER_CHARACTERS = 16 * 1024;
const UNCOUNTED_CHARACTERS = 128 * 1024;
const MAX_UNREAD_BYTES = 512 * 1024 * 1024;

/** Bounds the answers that their readers have not taken yet, in size and in time. */
export function limitSlowReaders(fastify: FastifyInstance, ownerOf: OwnerOf, stallMs: number): void {
  const semaphore = new ByteSemaphore(MAX_UNREAD_BYTES);
  fastify.addHook('onSend', (request, reply, payload, done) => {
    const text = typeof payload === 'string' ? payload : '';
    if (text.length > SMALL_ANSWER_CHARACTERS || payload instanceof Readable) cutOffIfStalled(reply.raw, stallMs);
    if (text.length <= UNCOUNTED_CHARACTERS) {
      done();
      return;
    }
    // As bytes, it waits outside the heap.
    const bytes = Buffer.from(text);
    ownerOf(request).then((owner) => {
      const fits = semaphore.take(owner, bytes.length);
      if (fits) onResponseClosed(reply, () => semaphore.release(owner, bytes.length));
      if (fits || !isRepeatable(reply)) done(null, bytes);
      else done(new Refusal('rate_limited', 'Too many large answers are waiting to be read.', { retryAfter: 1 }));
    }, done);
  });
}

/** A refusal must be able to go out, and the answer to a write or of a model would be lost. */
const isRepeatable = (reply: FastifyReply): boolean =>
  reply.statusCode === 200 && !reply.hasHeader('skillog-seq') && !reply.request.routeOptions.config.bodyAsText;

/** Disconnects a client that reads nothing. A silence with nothing to send is not its fault. */
export function cutOffIfStalled(response: ServerResponse, stallMs: number): void {
  response.setTimeout(stallMs, () => {
    if (response.writableLength > 0) response.destroy();
  });
}
