import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { ModelCursor, parseModelRecord, ROWS_VERSION } from '#domain';
import { type Batch, Journal, LogUnfit, waitForEndOffsets } from '#log';
import type { Projection } from '#projection';
import { Lifecycle } from '#server';

/** Longer than the log takes to notice that a partition has a new leader. */
const TRIES = 6;
const PAUSE_MS = 1000;

/** Where a projector goes on. Each list has, for each partition, the offset of a journal record. */
export interface Resumption {
  /** The first record for which `model` has no record of this version. */
  model: number[];
  /** The first record whose events no projector of any version is known to have published. */
  events: number[];
}

/**
 * How much of the journal the `model` topic covers, for each version of its records. Reading the
 * topic also ends the projector if the topic is deleted: no reader could use the later records alone.
 */
@Injectable()
export class ModelProgress implements Projection<[version: number, next: number[]][]> {
  readonly name = 'model-progress';
  readonly version = 1;
  readonly topic = 'model';

  private cursors = new Map<number, ModelCursor>();
  /** For each partition of `model`, the offset of the first record that has not been read. */
  private read: readonly number[] = [];
  private readonly changes = new EventEmitter();
  private resumption: Promise<Resumption> | undefined;

  constructor(
    private readonly journal: Journal,
    private readonly lifecycle: Lifecycle,
  ) {}

  /** Where the topic stood when this was first called. Rejects if it is ahead of the journal. */
  findResumption(): Promise<Resumption> {
    return (this.resumption ??= this.catchUp());
  }

  apply({ partition, offset, values }: Batch): void {
    for (const value of values) {
      const record = parseModelRecord(this.journal.id, value);
      if (record === undefined) continue;
      const cursor = this.cursors.get(record.version) ?? new ModelCursor([], record.version);
      if (cursor.take(partition, record)) this.cursors.set(record.version, cursor);
    }
    this.advance(Object.assign([...this.read], { [partition]: offset + values.length }));
  }

  snapshot(): [number, number[]][] {
    return Array.from(this.cursors, ([version, { next }]) => [version, [...next]]);
  }

  restore(entries: [number, number[]][], offsets: readonly number[]): void {
    this.cursors = new Map(entries.map(([version, next]) => [version, new ModelCursor(next, version)]));
    this.advance(offsets);
  }

  private advance(read: readonly number[]): void {
    this.read = read;
    this.changes.emit('read');
  }

  private async catchUp(): Promise<Resumption> {
    const [{ log }, signal] = [this.journal, this.lifecycle.stopping];
    const ends = await waitForEndOffsets(log, 'model', signal);
    while (ends.some((end, i) => (this.read[i] ?? 0) < end)) await once(this.changes, 'read', { signal });
    const model = ends.map((_, i) => this.cursors.get(ROWS_VERSION)?.offset(i) ?? 0);
    const events = ends.map((_, i) => Math.max(0, ...Array.from(this.cursors.values(), (each) => each.offset(i))));
    if (await fallsShort(() => waitForEndOffsets(log, 'journal', signal), events, signal)) {
      throw new LogUnfit(
        'The model is ahead of the journal, so the journal has lost records or is an older copy. If that is ' +
          'intended, delete the model topic, then restart the projectors and invocation services.',
      );
    }
    return { model, events };
  }
}

/**
 * Whether a partition ends before its offset in `wanted`. It asks several times, because a broker
 * that has just lost the leadership reports an end that is out of date.
 */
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
