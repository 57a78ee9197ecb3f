import { randomUUID } from 'node:crypto';
import { addAbortListener } from 'node:events';
import { encodeGenesis, FORMAT, type Genesis, parseGenesis, parseRecord, partitionOf } from '#journal';
import { type Log, LogUnfit, type Reader, type ReadOnlyLog, type Topic } from './port.js';
import { OPEN_TIMEOUT_MS, retry } from './retry.js';

/** A log whose first record, the genesis, has been read and checked. That record gives the journal its id. */
export class Journal {
  private constructor(
    readonly log: Log,
    readonly id: string,
  ) {}

  /**
   * Writes the genesis record if there is none. Any number of services may do so at once: the first one holds. A short
   * outage of the log, such as the election of a leader, is waited out.
   */
  static open(log: Log, timeoutMs = OPEN_TIMEOUT_MS): Promise<Journal> {
    return retry(timeoutMs, undefined, () => Journal.tryToOpen(log));
  }

  private static async tryToOpen(log: Log): Promise<Journal> {
    let genesis = await readGenesis(log);
    while (genesis === undefined) {
      await log.append('journal', 0, [{ key: randomUUID(), value: encodeGenesis(randomUUID(), log.partitions) }]);
      genesis = await readGenesis(log);
    }
    await checkGenesis(log, genesis);
    if (genesis.partitions !== log.partitions) {
      throw new LogUnfit(
        `The journal was made with ${genesis.partitions} partitions, and its topic now has ${log.partitions}. ` +
          'An org cannot change its partition in place: run `skillog backup`, then `skillog load` with a new ' +
          '--topic-prefix, and start with that.',
      );
    }
    return new Journal(log, genesis.journalId);
  }

  partitionOf(org: string): number {
    return partitionOf(org, this.log.partitions);
  }
}

/** Throws `LogUnfit` unless this version can read the journal, and it is whole. */
export async function checkGenesis(log: ReadOnlyLog, genesis: Genesis): Promise<void> {
  if (genesis.format > FORMAT) {
    throw new LogUnfit(`The journal is in format ${genesis.format}, which needs a newer Skillog. Upgrade it.`);
  }
  if (await isHalfLoaded(log, genesis)) {
    throw new LogUnfit(
      'The journal holds only part of a backup, because its load has not finished. ' +
        'If that was interrupted, run `skillog load` again with the same file and flags.',
    );
  }
}

/** Reads only the records around the place where a load ends, so its cost does not grow with the journal. */
export async function isHalfLoaded(log: ReadOnlyLog, { journalId, load }: Genesis): Promise<boolean> {
  if (load === undefined) return false;
  const end = await log.endOffset('journal', 0);
  let isFinished = false;
  const lookForMark = (_partition: number, value: string | null) => {
    const repeat = parseGenesis(value);
    isFinished = repeat?.journalId === journalId && repeat.load?.finished === true;
    return !isFinished;
  };
  await scan(log, 'journal', [end], lookForMark, [Math.min(1 + load.records, end)]);
  return !(isFinished as boolean);
}

export async function readGenesis(log: ReadOnlyLog): Promise<Genesis | undefined> {
  let genesis: Genesis | undefined;
  await scan(log, 'journal', [await log.endOffset('journal', 0)], (_partition, value) => {
    genesis = parseGenesis(value);
    if (parseRecord(value)) {
      throw new LogUnfit('The journal has commits but no genesis record before them. Restore it from a backup.');
    }
    return genesis === undefined;
  });
  return genesis;
}

/** Where every partition of a topic ends. */
export function endOffsets(log: ReadOnlyLog, topic: Topic): Promise<number[]> {
  return Promise.all(Array.from({ length: log.partitions }, async (_, partition) => log.endOffset(topic, partition)));
}

/** Like `endOffsets`, but it waits through an outage, until `signal` aborts. */
export function waitForEndOffsets(log: ReadOnlyLog, topic: Topic, signal: AbortSignal): Promise<number[]> {
  return retry(Infinity, signal, () => endOffsets(log, topic));
}

/**
 * Calls `visit` with every record before `ends`, which lists an offset for each partition wanted, and stops early if
 * it returns false. A partition is read from its offset in `starts`, or else from 0. It rejects when
 * `signal` aborts, also during an outage.
 */
export async function scan(
  log: ReadOnlyLog,
  topic: Topic,
  ends: readonly number[],
  visit: (partition: number, value: string | null, offset: number) => unknown,
  starts: readonly number[] = [],
  signal?: AbortSignal,
): Promise<void> {
  let left = ends.reduce((sum, end, partition) => sum + end - (starts[partition] ?? 0), 0);
  if (left === 0) return;
  signal?.throwIfAborted();
  let reader: Reader | undefined;
  let aborting: Disposable | undefined;
  try {
    await new Promise<void>((resolve, reject) => {
      aborting = signal && addAbortListener(signal, () => reject(signal.reason as Error));
      reader = log.read(topic, {
        from: Array.from({ length: log.partitions }, (_, partition) => starts[partition] ?? 0),
        onBatch: ({ partition, offset, values }) => {
          const wanted = values.slice(0, Math.max(0, (ends[partition] ?? 0) - offset));
          for (const [i, value] of wanted.entries()) {
            if (left > 0) left = visit(partition, value, offset + i) === false ? 0 : left - 1;
          }
          if (left === 0) resolve();
        },
        onFailure: reject,
      });
    });
  } finally {
    aborting?.[Symbol.dispose]();
    await reader?.stop();
  }
}
