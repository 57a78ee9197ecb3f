import { once } from 'node:events';
import { Server as Listener, type Socket } from 'node:net';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { FastifyInstance } from 'fastify';

/**
 * Closes a server without failing a request. Fastify's own `close` resets the connections that wait to be accepted and
 * those whose request is not yet read, and then waits on every connection that was busy until its client gives it up.
 */
export class Drain {
  private readonly sockets = new Set<Socket>();
  private hasAccepted = false;
  private isClosing = false;

  /** Must be made before the server is ready. */
  constructor(
    private readonly fastify: FastifyInstance,
    private readonly idleMs: number,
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
    // Only from now, or clients would be sent to a listener that is about to close.
    this.isClosing = true;
    const closed = once(server, 'close');
    // The HTTP server's own method would also close the idle connections.
    Listener.prototype.close.call(server);
    while (!(await Promise.race([closed, sleep(this.idleMs, undefined, { ref: false })]))) await this.closeIdle();
    await this.fastify.close();
  }

  /** Node accepts one connection in each turn of its event loop. */
  private async acceptWaiting(): Promise<void> {
    const deadline = performance.now() + this.idleMs;
    await setImmediate();
    do {
      this.hasAccepted = false;
      await setImmediate();
    } while ((this.hasAccepted as boolean) && performance.now() < deadline);
  }

  private async closeIdle(): Promise<void> {
    // Reads what has arrived first.
    await setImmediate();
    // To Node a connection is idle once its answer is handed over, however much of that is still to be sent.
    if (![...this.sockets].some((socket) => socket.writableLength > 0)) this.fastify.server.closeIdleConnections();
    // Node counts a connection as busy until its first request, and a browser opens some that it never uses.
    for (const socket of this.sockets) if (socket.bytesRead === 0) socket.destroy();
  }
}
