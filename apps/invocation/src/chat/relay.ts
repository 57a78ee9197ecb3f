import type { OutgoingHttpHeaders } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { FastifyReply } from 'fastify';
import type { JsonObject } from '#api';
import { cutOffIfStalled } from '#limits';
import type { Logger } from '#telemetry';
import { stringifyExactly } from './exact-json.js';
import type { Restorer } from './reply/restorer.js';
import { badReply, UpstreamError } from './upstream-error.js';
import type { StreamEvent } from './upstream-reply.js';

export function sendJson(reply: FastifyReply, body: JsonObject): void {
  reply.type('application/json').send(stringifyExactly(body));
}

export function sendFailure(reply: FastifyReply, { status, error, retryAfter }: UpstreamError): void {
  if (retryAfter !== undefined) reply.header('retry-after', retryAfter);
  // OpenAI's SDKs retry any 5xx twice unless told not to, and a refused key stays refused.
  if (error.code === 'upstream_denied') reply.header('x-should-retry', 'false');
  sendJson(reply.code(status), { error });
}

export async function sendStream(reply: FastifyReply, lines: AsyncIterable<string>, stallMs: number): Promise<void> {
  reply.hijack().headers({
    'content-type': 'text/event-stream; charset=utf-8',
    'cache-control': 'no-cache',
    'x-accel-buffering': 'no',
    // Without this, a shutdown would wait for the idle connection after the stream has ended.
    connection: 'close',
  });
  cutOffIfStalled(reply.raw, stallMs);
  reply.raw.writeHead(200, reply.getHeaders() as OutgoingHttpHeaders).flushHeaders();
  // The pipeline fails only if the caller has disconnected, and then there is nobody to tell.
  await pipeline(lines, reply.raw).catch(() => undefined);
}

const lineOf = (data: JsonObject) => `data: ${stringifyExactly(data)}\n\n`;

/** The stream with originals restored. The status is sent by now, so an error is a last event. */
export async function* restoredLines(
  events: AsyncIterable<StreamEvent>,
  restorer: Restorer,
  logger: Logger,
): AsyncGenerator<string> {
  let last = 'data: [DONE]\n\n';
  try {
    for await (const event of events) {
      yield event === 'keep-alive' ? ': keep-alive\n\n' : restorer.chunk(event).map(lineOf).join('');
    }
  } catch (error) {
    if (!(error instanceof UpstreamError)) logger.error({ err: error }, 'A chat stream failed');
    last = lineOf({ error: (error instanceof UpstreamError ? error : badReply('could not be passed on')).error });
  }
  yield restorer.rest().map(lineOf).join('') + last;
}
