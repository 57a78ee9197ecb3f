import type { Socket } from 'node:net';
import { Refusal } from '#api';
import { problemOf } from './problems.js';

/**
 * The limit on a request's URL and headers together. A login token that lists a user's groups can
 * pass Node's default of 16 KiB. The buffers in deploy/proxy.conf must be at least this large.
 */
export const MAX_HEADER_BYTES = 64 * 1024;

const DETAILS: Record<string, string> = {
  HPE_HEADER_OVERFLOW: `The request's URL and headers are over ${MAX_HEADER_BYTES / 1024} KiB together. Send less.`,
  ERR_HTTP_REQUEST_TIMEOUT: 'The request did not arrive whole in time. Send it again.',
};
const MALFORMED = 'The request is not valid HTTP. Check its headers, and that its URL is percent-encoded.';

/** Answers a request that Node's HTTP parser refused. Such a request has only a socket. */
export function answerClientError({ code }: { code: string }, socket: Socket): void {
  if (socket.writable) {
    const problem = problemOf(new Refusal('invalid_request', DETAILS[code] ?? MALFORMED));
    const body = JSON.stringify(problem);
    const head = [
      `HTTP/1.1 ${problem.status} ${problem.title}`,
      'content-type: application/problem+json',
      `content-length: ${Buffer.byteLength(body)}`,
      'connection: close',
    ];
    socket.write([...head, '', body].join('\r\n'));
  }
  socket.destroy();
}
