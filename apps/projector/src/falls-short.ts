import { setTimeout as sleep } from 'node:timers/promises';

/** Longer than the log takes to notice that a partition has a new leader. */
const TRIES = 6;
const PAUSE_MS = 1000;

/** Whether a partition ends before its offset in `wanted`. That must last, since a replaced leader reports an old end. */
export async function fallsShort(
  queryEnds: () => Promise<number[]>,
  wanted: readonly number[],
  signal: AbortSignal,
): Promise<boolean> {
  for (let tries = 1; ; tries++) {
    if ((await queryEnds()).every((end, partition) => end >= (wanted[partition] ?? 0))) return false;
    if (tries === TRIES) return true;
    await sleep(PAUSE_MS, undefined, { signal });
  }
}
