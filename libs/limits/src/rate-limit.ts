import { LRUCache } from 'lru-cache';
import { Refusal } from '#api';

const WINDOW_MS = 60_000;

/**
 * A service key can act for any number of users. Past this many callers, the count of the least
 * recent one is forgotten.
 */
const MAX_CALLERS = 100_000;

/**
 * A fixed-window rate limit. A caller's window starts with their first request and lasts a minute.
 * Instances do not share their counts.
 */
export class RateLimit {
  private readonly windows = new LRUCache<string, { endsAt: number; count: number }>({
    maxSize: MAX_CALLERS,
    sizeCalculation: () => 1,
  });

  /** A limit of 0 lets everything through. `counted` tells a refused caller which requests count together. */
  constructor(
    private readonly perMinute: number,
    private readonly counted = 'with all your keys together',
  ) {}

  consume(caller: string, now: number): void {
    if (this.perMinute === 0) return;
    let window = this.windows.get(caller);
    if (window === undefined || window.endsAt <= now) {
      window = { endsAt: now + WINDOW_MS, count: 0 };
      this.windows.set(caller, window);
    }
    if (++window.count <= this.perMinute) return;
    const retryAfter = Math.ceil((window.endsAt - now) / 1000);
    const detail = `You are over your ${this.perMinute} requests a minute, ${this.counted}. Try again in ${retryAfter} s.`;
    throw new Refusal('rate_limited', detail, { retryAfter });
  }
}
