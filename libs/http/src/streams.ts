import type { FastifyReply, FastifyRequest } from 'fastify';

/** Runs `end` once, when the answer is out or its reader has gone. A pipelined reply never hears of the latter itself. */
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

/** A signal that aborts when the answer is out or its reader has gone. */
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

/** Where a reader was when it lost its connection. It wins over the URL, which is as old as the stream. */
export const lastEventIdOf = ({ headers }: FastifyRequest): string | undefined =>
  String(headers['last-event-id'] ?? '') || undefined;
