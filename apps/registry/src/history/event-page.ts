import type { AuditEvent } from '#api';
import { dataWithText } from '#journal';
import type { PastEvent } from './history.js';

/** A page ends early once it holds this much text. */
export const PAGE_BYTES = 4 * 1024 * 1024;

/** `found` must hold one more than `limit` if there is more. */
export function takePage(found: Iterable<PastEvent>, limit: number): { taken: PastEvent[]; hasMore: boolean } {
  const taken: PastEvent[] = [];
  let bytes = 0;
  for (const past of found) {
    if (taken.length === limit || bytes >= PAGE_BYTES) return { taken, hasMore: true };
    taken.push(past);
    bytes += past.bodyLine?.length ?? 0;
  }
  return { taken, hasMore: false };
}

export function viewEvent({ event, bodyLine }: PastEvent, withText = true): AuditEvent {
  const { seq, type, time, actor, via, body } = event;
  const data = dataWithText(event, withText ? bodyLine : undefined);
  return { seq, type, time, actor, via, data, ...(body !== undefined && bodyLine === undefined && { erased: true }) };
}
