import type { FastifyRequest } from 'fastify';

/** Names the owner whose share of memory a request uses. */
export type OwnerOf = (request: FastifyRequest) => Promise<string>;

interface Turn {
  owner: string;
  bytes: number;
  begin(): void;
}

/** Bytes that owners hold for a while. Each can have half of them, so that none can shut out the others. */
export class ByteSemaphore {
  private readonly held = new Map<string, number>();
  private readonly turns = new Set<Turn>();
  private total = 0;

  constructor(private readonly capacity: number) {}

  /** An owner who holds nothing may take more than its half, so that anything fits at some time. */
  take(owner: string, bytes: number): boolean {
    const own = this.held.get(owner) ?? 0;
    if (own > 0 && own + bytes > this.capacity / 2) return false;
    if (this.total > 0 && this.total + bytes > this.capacity) return false;
    this.add(owner, bytes);
    return true;
  }

  /** Calls `begin` once the bytes are taken, which may be at once. The result gives up waiting. */
  queue(owner: string, bytes: number, begin: () => void): () => void {
    const turn = { owner, bytes, begin };
    if (this.take(owner, bytes)) begin();
    else this.turns.add(turn);
    return () => this.turns.delete(turn);
  }

  release(owner: string, bytes: number): void {
    this.add(owner, -bytes);
    for (const turn of this.turns) {
      if (!this.take(turn.owner, turn.bytes)) continue;
      this.turns.delete(turn);
      turn.begin();
    }
  }

  private add(owner: string, bytes: number): void {
    const own = (this.held.get(owner) ?? 0) + bytes;
    if (own > 0) this.held.set(owner, own);
    else this.held.delete(owner);
    this.total += bytes;
  }
}
