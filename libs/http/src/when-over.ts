import type { FastifyReply } from 'fastify';

/** Runs `end` once, when the answer is out or its reader has gone. A pipelined reply never hears of the latter itself. */
export function whenOver({ raw, request }: FastifyReply, end: () => void): void {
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
export function endOf(reply: FastifyReply): AbortSignal {
  const end = new AbortController();
  whenOver(reply, () => end.abort());
  return end.signal;
}
