import { setTimeout } from 'node:timers/promises';
import { AppendRefused, LogUnfit } from './port.js';

/** Lets a service start beside a broker that is still booting, or is electing a leader. */
export const OPEN_TIMEOUT_MS = 30_000;

const FIRST_PAUSE_MS = 20;
const LONGEST_PAUSE_MS = 500;

/** Whether asking again is pointless. */
export function isFinal(error: unknown): boolean {
  if (error instanceof LogUnfit || error instanceof AppendRefused) return true;
  return error instanceof Error && 'retriable' in error && error.retriable === false;
}

/** Waits longer the more attempts have failed, or until `cancelled`. */
export async function pause(failures: number, cancelled?: AbortSignal): Promise<void> {
  const ms = Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS);
  await setTimeout(ms * (0.5 + Math.random() / 2), undefined, { signal: cancelled }).catch(() => undefined);
}

/** Repeats `attempt` until it works, but starts none after `timeoutMs`. Each must have its own deadline. */
export async function retry<T>(
  timeoutMs: number,
  cancelled: AbortSignal | undefined,
  attempt: (failures: number) => Promise<T>,
): Promise<T> {
  const deadline = performance.now() + timeoutMs;
  for (let failures = 0; ; failures++) {
    cancelled?.throwIfAborted();
    try {
      return await attempt(failures);
    } catch (error) {
      if (isFinal(error)) throw error;
      await pause(failures, cancelled);
      if (performance.now() >= deadline) throw error;
    }
  }
}
