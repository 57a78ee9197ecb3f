import { PassThrough, type Readable } from 'node:stream';
import type { FastifyRequest } from 'fastify';
import type { Listener } from './listeners.js';

const LIST_CHANGED = JSON.stringify({ jsonrpc: '2.0', method: 'notifications/prompts/list_changed' });

const FINGERPRINT = /^[\w-]+$/;

/** Clients of earlier revisions fail on an event without data. */
const FIRST_WITH_EMPTY_EVENTS = '2025-11-25';

/**
 * The stream on which revisions before 2026-07-28 listen. The SDK ties it to a session, and so to one instance. Here an
 * event's id is the list's fingerprint, so whichever instance a client comes back to can tell if it missed a change.
 * `fingerprint` is that of the list which the client has, and may be its own word.
 */
export function changeStream(
  request: FastifyRequest,
  fingerprint: string,
  heartbeatMs: number,
): { body: Readable; listener: Listener } {
  const body = new PassThrough();
  const takesEmptyEvents = String(request.headers['mcp-protocol-version'] ?? '') >= FIRST_WITH_EMPTY_EVENTS;
  // Also on a resumption: the official client forgets its id with any stream that does not repeat it.
  body.write(takesEmptyEvents && FINGERPRINT.test(fingerprint) ? `id: ${fingerprint}\ndata: \n\n` : ': open\n\n');
  const heartbeat = setInterval(() => body.write(': idle\n\n'), heartbeatMs);
  const end = () => {
    clearInterval(heartbeat);
    body.end();
  };
  return { body, listener: { fingerprint, end, notify: (id) => body.write(`id: ${id}\ndata: ${LIST_CHANGED}\n\n`) } };
}
