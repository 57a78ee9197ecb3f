import { setTimeout as sleep } from 'node:timers/promises';

/** Waits, and resolves to false instead of rejecting if the signal aborts, so that it can be a loop's condition. */
export const pause = (ms: number, signal: AbortSignal): Promise<boolean> =>
  sleep(ms, true, { signal }).catch(() => false);
