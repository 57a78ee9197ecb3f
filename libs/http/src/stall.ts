import type { ServerResponse } from 'node:http';
import type { FastifyInstance } from 'fastify';

const STALL_MS = 60_000;

/** The system's own buffers take a smaller answer whole. */
const LARGE_ANSWER_CHARACTERS = 16 * 1024;

/** Breaks the connection of a reader that takes nothing. A silence with nothing to send is not the reader's fault. */
export function cutOffIfStalled(response: ServerResponse, patienceMs = STALL_MS): void {
  response.setTimeout(patienceMs, () => {
    if (response.writableLength > 0) response.destroy();
  });
}

export function cutOffStalledReaders(fastify: FastifyInstance): void {
  fastify.addHook('onSend', (_request, reply, payload, done) => {
    if (typeof payload === 'string' && payload.length > LARGE_ANSWER_CHARACTERS) cutOffIfStalled(reply.raw);
    done();
  });
}
