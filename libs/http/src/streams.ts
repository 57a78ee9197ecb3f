import type { FastifyReply, FastifyRequest } from 'fastify';

/**
 * Calls `end` once, when the response has been sent or the client has gone. The socket is watched
 * too, because a pipelined response gets no `close` event when its client goes.
 */
export function onResponseClosed({ raw, request }: FastifyReply, end: () => void): void {
  const { socket } = request.raw;
  if (raw.closed || socket.destroyed) {
    end();
    return;
  }
  let isOver = false;
  const once = () => {
    if (isOver) return;
    isOver = true;
    socket.off('close', once);
    end();
  };
  raw.once('close', once);
  socket.setMaxListeners(0).once('close', once);
}

/** Returns a signal that aborts when the response has been sent or the client has gone. */
export function closeSignalOf(reply: FastifyReply): AbortSignal {
  const end = new AbortController();
  onResponseClosed(reply, () => end.abort());
  return end.signal;
}

export function prepareStream(reply: FastifyReply, type: string): void {
  // The last header keeps nginx from buffering.
  reply.type(type).headers({ 'cache-control': 'no-store', 'x-accel-buffering': 'no' });
}

export const asksForEvents = ({ headers }: FastifyRequest): boolean =>
  headers.accept?.includes('text/event-stream') ?? false;

/**
 * The id of the last event that a reconnecting client got. It takes precedence over a cursor in the
 * URL, which dates from the first connection.
 */
export const lastEventIdOf = ({ headers }: FastifyRequest): string | undefined =>
  String(headers['last-event-id'] ?? '') || undefined;
