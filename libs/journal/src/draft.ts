import type { Head } from './chain.js';
import { type Commit, encodeRecord, FORMAT, hashLine, type JournalEvent } from './record.js';

/** An event before it has a place in the chain. `text` becomes its body. */
export interface UnplacedEvent extends Omit<JournalEvent, 'seq' | 'time' | 'body'> {
  text?: object;
}

export interface PlacedEvents {
  events: JournalEvent[];
  /** The body lines, by their hashes. */
  bodies: Map<string, string>;
  bytes: number;
}

/** A commit that is being put together, to follow the last accepted commit of its org. */
export class CommitDraft {
  readonly n: number;
  bytes = 0;
  private readonly events: JournalEvent[] = [];
  private readonly bodies: string[] = [];

  constructor(
    private readonly org: string,
    private readonly head: Head,
    readonly id: string,
    /** The time of all its events. It may be before the last commit's, so that one wrong clock dates no later event. */
    readonly time: string,
  ) {
    this.n = head.n + 1;
  }

  get size(): number {
    return this.events.length;
  }

  /** The org's `seq` after the events added so far. */
  get seq(): number {
    return this.head.seq + this.size;
  }

  /** Numbers and encodes one command's events without adding them, so that the caller can still turn them down. */
  place(unplaced: readonly UnplacedEvent[], newSalt: () => string): PlacedEvents {
    const bodies = new Map<string, string>();
    const events = unplaced.map(({ type, text, ...rest }, i): JournalEvent => {
      const event = { seq: this.seq + i + 1, type, time: this.time, ...rest };
      if (text === undefined) return event;
      const line = JSON.stringify({ salt: newSalt(), ...text });
      const body = hashLine(line);
      bodies.set(body, line);
      return { ...event, body };
    });
    return { events, bodies, bytes: Buffer.byteLength(encodeRecord([JSON.stringify(events), ...bodies.values()])) };
  }

  add({ events, bodies, bytes }: PlacedEvents): void {
    this.events.push(...events);
    this.bodies.push(...bodies.values());
    this.bytes += bytes;
  }

  encode(): string {
    const { org, n, id, events } = this;
    const commit: Commit = { format: FORMAT, org, n, prev: this.head.hash, id, events };
    return encodeRecord([JSON.stringify(commit), ...this.bodies]);
  }
}
