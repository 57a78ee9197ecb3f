import { PAGE_BYTES } from '#http';
import type { PastEvent } from '../history/history.js';

/** A stream's pages are small, since a slow reader keeps one or two of them waiting. */
export const STREAM_PAGE_BYTES = 64 * 1024;

/** `found` must hold one more than `limit` if there is more. */
export function takePage(
  found: Iterable<PastEvent>,
  limit: number,
  maxBytes = PAGE_BYTES,
): { taken: PastEvent[]; hasMore: boolean } {
  const taken: PastEvent[] = [];
  let bytes = 0;
  for (const past of found) {
    if (taken.length === limit || bytes >= maxBytes) return { taken, hasMore: true };
    taken.push(past);
    bytes += past.bodyLine?.length ?? 0;
  }
  return { taken, hasMore: false };
}
