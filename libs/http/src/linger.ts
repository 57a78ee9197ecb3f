import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { FastifyReply } from 'fastify';

const LINGER_MS = 5000;

/**
 * Sends an answer that may overtake its request's body. Closing a connection on unread bytes resets it, and the sender
 * would see that instead of the answer. So the answer goes out whole at once, and the rest is dropped for a while.
 */
export function sendLingering(reply: FastifyReply, text: string): void {
  const { raw, headers } = reply.request;
  const hasBody = headers['transfer-encoding'] !== undefined || Number(headers['content-length']) > 0;
  if (raw.complete || !hasBody) {
    reply.send(text);
    return;
  }
  async function* answer() {
    yield text;
    await finished(raw.resume(), { signal: AbortSignal.timeout(LINGER_MS) }).catch(() => undefined);
  }
  reply.headers({ 'content-length': Buffer.byteLength(text), connection: 'close' }).send(Readable.from(answer()));
}
