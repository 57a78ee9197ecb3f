import type { ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { Refusal } from '#api';
import { onResponseClosed } from '#http';
import { ByteSemaphore, type OwnerOf } from './byte-semaphore.js';

/** The socket's buffers take a response of this size whole, so it cannot stall. */
const SMALL_ANSWER_CHARACTERS = 16 * 1024;
const UNCOUNTED_CHARACTERS = 128 * 1024;
const DOWNLOAD_BYTES = 2 * 1024 * 1024;
const MAX_UNREAD_BYTES = 512 * 1024 * 1024;

/**
 * Protects the server from clients that read slowly. It limits the memory that unsent responses use
 * together, and disconnects a client that has stopped reading.
 */
export function limitSlowReaders(fastify: FastifyInstance, ownerOf: OwnerOf, stallMs: number): void {
  const semaphore = new ByteSemaphore(MAX_UNREAD_BYTES);
  fastify.addHook('onSend', (request, reply, payload, done) => {
    const text = typeof payload === 'string' ? payload : '';
    if (text.length > SMALL_ANSWER_CHARACTERS || payload instanceof Readable) cutOffIfStalled(reply.raw, stallMs);
    if (Math.max(text.length, heldByDownload(reply, payload)) <= UNCOUNTED_CHARACTERS) {
      done();
      return;
    }
    // A buffer waits outside the JavaScript heap, unlike a string.
    const sent = payload instanceof Readable ? payload : Buffer.from(text);
    const bytes = sent instanceof Readable ? heldByDownload(reply, sent) : sent.length;
    ownerOf(request).then((owner) => {
      const fits = semaphore.tryAcquire(owner, bytes);
      if (fits) onResponseClosed(reply, () => semaphore.release(owner, bytes));
      if (fits || !isRepeatable(reply)) done(null, sent);
      else done(new Refusal('rate_limited', 'Too many large answers are waiting to be read.', { retryAfter: 1 }));
    }, done);
  });
}

/** A file is read only as fast as it is sent, so a slow client keeps just a few of its parts in memory. */
function heldByDownload(reply: FastifyReply, payload: unknown): number {
  if (!(payload instanceof Readable) || !reply.hasHeader('content-disposition')) return 0;
  return Math.min(Number(reply.getHeader('content-length') ?? Infinity), DOWNLOAD_BYTES);
}

/**
 * Only a response that the client can safely ask for again may be replaced with a 429. That rules
 * out errors, the results of writes, and an LLM's replies.
 */
const isRepeatable = (reply: FastifyReply): boolean =>
  reply.statusCode === 200 && !reply.hasHeader('skillog-seq') && !reply.request.routeOptions.config.bodyAsText;

/** Disconnects a client that reads nothing. A silence with nothing to send is not its fault. */
export function cutOffIfStalled(response: ServerResponse, stallMs: number): void {
  response.setTimeout(stallMs, () => {
    if (response.writableLength > 0) response.destroy();
  });
}
