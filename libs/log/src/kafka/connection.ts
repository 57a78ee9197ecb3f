import type { Socket } from 'node:net';
import { reasonOf } from './errors.js';
import { createBroker, type Broker, type Security } from './kafkajs.js';
import type { Address } from './options.js';

/**
 * One connection to one broker, which answers requests in turn. After an error or a missed deadline it stays
 * closed and its owner makes another, so that no half-read answer can reach a later request.
 */
export class Connection {
  closed = false;
  private readonly broker: Broker;
  private readonly waiting = new Set<(error: Error) => void>();
  private connected?: Promise<void>;
  private socket?: Socket;

  constructor(
    private readonly address: Address,
    security: Security,
  ) {
    this.broker = createBroker(address, security, (open) => {
      if (this.closed) throw new Error('The connection is closed.');
      this.socket = open()
        .setNoDelay()
        .on('error', (error) => this.close(reasonOf(error)))
        .on('end', () => this.close('it closed the connection'));
      return this.socket;
    });
  }

  async request<T>(timeoutMs: number, send: (broker: Broker) => Promise<T>): Promise<T> {
    const timer = setTimeout(() => this.close(`no answer in ${timeoutMs} ms`), timeoutMs);
    let fail: (error: Error) => void = () => undefined;
    try {
      return await new Promise<T>((resolve, reject) => {
        this.waiting.add((fail = reject));
        (this.connected ??= this.connect()).then(() => send(this.broker)).then(resolve, reject);
      });
    } finally {
      clearTimeout(timer);
      this.waiting.delete(fail);
    }
  }

  close(reason = 'the connection is no longer needed'): void {
    this.fail(new Error(`Kafka broker ${this.address.host}:${this.address.port}: ${reason}`));
  }

  private async connect(): Promise<void> {
    try {
      await this.broker.connect();
    } catch (error) {
      if (error instanceof Error) this.fail(error);
      throw error;
    }
  }

  private fail(error: Error): void {
    if (this.closed) return;
    this.closed = true;
    for (const reject of this.waiting) reject(error);
    // Only an error makes KafkaJS drop its timers and its pending requests.
    this.socket?.destroy(error);
  }
}
