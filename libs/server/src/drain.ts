import { once } from 'node:events';
import { Server as Listener, type Socket } from 'node:net';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { FastifyInstance } from 'fastify';
import type { Timeouts } from '#limits';

/**
 * Closes an HTTP server without failing a request. Fastify's own `close` resets connections that
 * are not yet accepted or whose request is not yet read, and then waits for each busy connection
 * until its client closes it.
 */
export class Drain {
  private readonly sockets = new Set<Socket>();
  private hasAccepted = false;
  private isClosing = false;

  /** It adds a hook, so it must be created before the server listens. */
  constructor(
    private readonly fastify: FastifyInstance,
    private readonly timeouts: Timeouts,
  ) {
    fastify.server.on('connection', (socket) => {
      this.hasAccepted = true;
      this.sockets.add(socket.once('close', () => this.sockets.delete(socket)));
    });
    fastify.addHook('onSend', (_request, reply, _payload, done) => {
      if (this.isClosing) reply.header('connection', 'close');
      done();
    });
  }

  /** Resolves when the last connection has ended. */
  async close(): Promise<void> {
    const { server } = this.fastify;
    await this.acceptWaiting();
    // Responses ask clients to reconnect only from here on. Any earlier, a new connection could
    // reach the listener just as it closes.
    this.isClosing = true;
    const closed = once(server, 'close');
    // The HTTP server's own method would also close the idle connections.
    Listener.prototype.close.call(server);
    const { drainMs, drainIdleMs } = this.timeouts;
    // One slow client must not keep the server from saving its checkpoints and removing erased text.
    const cutOff = setTimeout(() => this.sockets.forEach((socket) => socket.destroy()), drainMs);
    while (!(await Promise.race([closed, sleep(drainIdleMs, undefined, { ref: false })]))) await this.closeIdle();
    clearTimeout(cutOff);
    await this.fastify.close();
  }

  /** Accepts the connections that are queued. Node takes one in each event loop iteration. */
  private async acceptWaiting(): Promise<void> {
    const deadline = performance.now() + this.timeouts.drainIdleMs;
    await setImmediate();
    do {
      this.hasAccepted = false;
      await setImmediate();
    } while ((this.hasAccepted as boolean) && performance.now() < deadline);
  }

  private async closeIdle(): Promise<void> {
    // Requests that have arrived are read first, so that their connections count as busy.
    await setImmediate();
    // Node counts a connection as idle once its response is ended, even if bytes are unsent.
    if (![...this.sockets].some((socket) => socket.writableLength > 0)) this.fastify.server.closeIdleConnections();
    // Node counts a connection as busy until its first request, and a browser opens some that it
    // never uses.
    for (const socket of this.sockets) if (socket.bytesRead === 0) socket.destroy();
  }
}
