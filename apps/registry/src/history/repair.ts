import { setTimeout as sleep } from 'node:timers/promises';
import { parseRecord } from '#journal';
import { endOffsets, type ReadOnlyLog, scan } from '#log';
import type { Logger } from '#telemetry';
import type { History } from './history.js';

const RETRY_MS = 1000;

/** Brings the history cache up to date once its full disk has room again. It runs until the signal, and never rejects. */
export async function keepRepaired(history: History, log: ReadOnlyLog, logger: Logger, stopping: AbortSignal) {
  for (;;) {
    try {
      await sleep(RETRY_MS, undefined, { signal: stopping, ref: false });
      if (history.isBehind) await repair(history, log, stopping);
    } catch (error) {
      if (stopping.aborted) return;
      logger.warn({ err: error }, 'Cannot read the journal for the history cache, and will try again');
    }
  }
}

/** Writes what waits in memory, and then the commits that were dropped from it, for as long as the disk takes them. */
export async function repair(history: History, log: ReadOnlyLog, stopping: AbortSignal): Promise<void> {
  const { backlog } = history;
  if (!history.flush() || !history.index() || !backlog.hasDropped) return;
  const ends = await endOffsets(log, 'journal');
  const starts = ends.map((end, partition) => Math.min(end, backlog.firstDropped(partition) ?? end));
  const next = [...starts];
  const restore = (partition: number, value: string | null) => {
    const offset = next[partition] ?? 0;
    next[partition] = offset + 1;
    if (stopping.aborted) return false;
    const record = backlog.isDropped(partition, offset) ? parseRecord(value) : undefined;
    if (record) history.add(record, partition, offset);
    return history.flush() && backlog.hasDropped;
  };
  await scan(log, 'journal', ends, restore, starts);
}
