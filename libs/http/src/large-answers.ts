import type { FastifyInstance, FastifyReply } from 'fastify';
import { Refusal } from '#api';
import { Allowance } from './allowance.js';
import type { Authenticator } from './authenticator.js';
import { cutOffIfStalled } from './stall.js';
import { whenOver } from './when-over.js';

/** The system's own buffers take an answer of this size whole. */
const SMALL_ANSWER_CHARACTERS = 16 * 1024;
const UNCOUNTED_CHARACTERS = 128 * 1024;
const MAX_UNREAD_BYTES = 512 * 1024 * 1024;

/** Bounds the answers that their readers have not taken yet, in size and in time. */
export function boundAnswers(
  fastify: FastifyInstance,
  authenticator: Pick<Authenticator, 'ownerOf'>,
  allowance = new Allowance(MAX_UNREAD_BYTES),
): void {
  fastify.addHook('onSend', (request, reply, payload, done) => {
    const text = typeof payload === 'string' ? payload : '';
    if (text.length > SMALL_ANSWER_CHARACTERS) cutOffIfStalled(reply.raw);
    if (text.length <= UNCOUNTED_CHARACTERS) {
      done();
      return;
    }
    // As bytes, it waits outside the heap.
    const bytes = Buffer.from(text);
    authenticator.ownerOf(request).then((owner) => {
      const fits = allowance.take(owner, bytes.length);
      if (fits) whenOver(reply, () => allowance.giveBack(owner, bytes.length));
      if (fits || !isRepeatable(reply)) done(null, bytes);
      else done(new Refusal('rate_limited', 'Too many large answers are waiting to be read.', { retryAfter: 1 }));
    }, done);
  });
}

/** A refusal must be able to go out, and the answer to a write or of a model would be lost. */
const isRepeatable = (reply: FastifyReply): boolean =>
  reply.statusCode === 200 && !reply.hasHeader('skillog-seq') && !reply.request.routeOptions.config.bodyAsText;
