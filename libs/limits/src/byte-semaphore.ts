import type { FastifyRequest } from 'fastify';

/** Names the owner whose share of memory a request uses. */
export type OwnerOf = (request: FastifyRequest) => Promise<string>;

interface Waiter {
  owner: string;
  bytes: number;
  onAcquired(): void;
}

/**
 * A semaphore that counts bytes of memory. One owner can hold at most half of the capacity, so that
 * no org can shut out the others.
 */
export class ByteSemaphore {
  private readonly held = new Map<string, number>();
  private readonly waiters = new Set<Waiter>();
  private total = 0;

  constructor(private readonly capacity: number) {}

  /**
   * An owner who holds nothing may exceed the limits, so that a large request is not refused for
   * ever.
   */
  tryAcquire(owner: string, bytes: number): boolean {
    const own = this.held.get(owner) ?? 0;
    if (own > 0 && own + bytes > this.capacity / 2) return false;
    if (this.total > 0 && this.total + bytes > this.capacity) return false;
    this.add(owner, bytes);
    return true;
  }

  /** Calls `onAcquired` once the bytes are held, maybe at once. The result cancels the wait. */
  acquire(owner: string, bytes: number, onAcquired: () => void): () => void {
    const waiter = { owner, bytes, onAcquired };
    if (this.tryAcquire(owner, bytes)) onAcquired();
    else this.waiters.add(waiter);
    return () => this.waiters.delete(waiter);
  }

  release(owner: string, bytes: number): void {
    this.add(owner, -bytes);
    for (const waiter of this.waiters) {
      if (!this.tryAcquire(waiter.owner, waiter.bytes)) continue;
      this.waiters.delete(waiter);
      waiter.onAcquired();
    }
  }

  private add(owner: string, bytes: number): void {
    const own = (this.held.get(owner) ?? 0) + bytes;
    if (own > 0) this.held.set(owner, own);
    else this.held.delete(owner);
    this.total += bytes;
  }
}
