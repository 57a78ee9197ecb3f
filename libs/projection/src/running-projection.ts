import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { firstLineOf, hashLine } from '#journal';
import { type Batch, type Journal, scan, waitForEndOffsets } from '#log';
import type { Logger } from '#telemetry';
import type { Barrier } from './barrier.js';
import { type Position, readCheckpoint, removeDrafts, writeCheckpoint } from './checkpoint-file.js';
import type { Projection } from './projection.js';

/**
 * A checkpoint is due once this many characters of records have been applied since the last one,
 * which bounds what a restart after a crash reads again. A replay saves less often.
 */
const MAX_UNSAVED = { live: 16 * 2 ** 20, replay: 128 * 2 ** 20 };

/** Fewer records are saved after a pause of at least this long. */
const MIN_PAUSE_MS = 2000;
/** The pause is also this many times as long as the last save took, which bounds the cost of saving. */
const PAUSE_PER_SAVE = 50;

const START: Position = { offset: 0, digest: '' };

/** Only a record's first line counts, because an erasure may remove the others. */
const digestOf = (value: string | null = null) => hashLine(firstLineOf(value));

export interface Environment {
  journal: Journal;
  logger: Logger;
  /** Where the checkpoints are. */
  folder: string;
}

/** One projection with its place in its topic, and its checkpoint. */
export class RunningProjection {
  keepsCheckpoint: boolean;
  private readonly journal: Journal;
  private readonly logger: Logger;
  private positions: Position[];
  private readonly path: string;
  /** False until the state is restored or reset, during a batch, and for good after a failed one. */
  private matchesPositions = false;
  private unsavedCharacters = 0;
  private hasUnsaved = false;
  private nextSaveAt = 0;
  private saving: Promise<void> | undefined;
  private hasWarned = false;

  constructor(
    readonly projection: Projection,
    private readonly handler: (batch: Batch) => Promise<unknown>,
    readonly barrier: Barrier | undefined,
    { journal, logger, folder }: Environment,
  ) {
    this.journal = journal;
    this.logger = logger;
    this.positions = Array.from({ length: journal.log.partitions }, () => START);
    this.path = join(folder, `${projection.name}.checkpoint`);
    // The embedded `model` topic is empty at each start, so a place in it is worth nothing later.
    this.keepsCheckpoint = projection.topic === 'journal' || !journal.log.journalFile;
  }

  /** The offset of the first record of the partition that has not been applied. */
  offset(partition: number): number {
    return this.positions[partition]?.offset ?? 0;
  }

  /** Restores the checkpoint, unless `replay` is set, and says whether it did. */
  async resume(replay: boolean, stopping: AbortSignal): Promise<boolean> {
    // What a crash or a run on Kafka has left here can hold text that will be erased.
    await removeDrafts(this.path);
    if (!this.keepsCheckpoint) await this.discardCheckpoint();
    if (replay || !existsSync(this.path)) return false;
    const { name, version } = this.projection;
    try {
      const saved = await readCheckpoint(this.path);
      if (saved.journalId !== this.journal.id) throw new Error('it is of another journal');
      if (saved.name !== name || saved.version !== version) throw new Error('it is of another version');
      const offsets = saved.positions.map(({ offset }) => offset);
      await this.requireInLog(saved.positions, offsets, stopping);
      await this.projection.restore(saved.entries, offsets);
      this.positions = saved.positions;
    } catch (error) {
      stopping.throwIfAborted();
      const reason = error instanceof Error ? error.message : error;
      this.logger.warn({ projection: name, reason }, 'A checkpoint cannot be used, so its topic is replayed');
      return false;
    }
    this.matchesPositions = true;
    return true;
  }

  /** Empties the projection, so that its topic can be replayed. */
  reset(): void {
    this.projection.reset?.();
    this.positions = this.positions.map(() => START);
    this.matchesPositions = true;
  }

  /** Applies those of the batch's records that come next. A shared reader also delivers others. */
  async apply(batch: Batch): Promise<void> {
    const { partition, offset } = batch;
    const known = this.offset(partition) - offset;
    if (known < 0 || known >= batch.values.length) return;
    const values = batch.values.slice(known);
    this.matchesPositions = false;
    await this.handler(known === 0 ? batch : { partition, offset: offset + known, values });
    this.positions[partition] = { offset: offset + batch.values.length, digest: digestOf(values.at(-1)) };
    this.matchesPositions = true;
    this.hasUnsaved = true;
    for (const value of values) this.unsavedCharacters += value?.length ?? 0;
  }

  /** Starts to write a checkpoint in the background, if one is due. */
  saveIfDue(): void {
    const isReplaying = this.barrier?.isReady === false;
    const isDue = isReplaying
      ? this.unsavedCharacters > MAX_UNSAVED.replay
      : this.unsavedCharacters > MAX_UNSAVED.live || performance.now() >= this.nextSaveAt;
    if (this.hasUnsaved && isDue) this.saving ??= this.save().finally(() => (this.saving = undefined));
  }

  /** To be called once its reader has stopped. */
  async stop(): Promise<void> {
    await this.saving;
    if (this.matchesPositions) this.projection.beforeLastCheckpoint?.();
    await this.save();
  }

  /** Deletes the checkpoint and writes no more, so that the next start replays. */
  async discardCheckpoint(): Promise<void> {
    this.keepsCheckpoint = false;
    await this.saving;
    rmSync(this.path, { force: true });
  }

  /** A journal that was put back from an older copy keeps its id, and may have grown again since. */
  private async requireInLog(positions: Position[], offsets: number[], stopping: AbortSignal): Promise<void> {
    const [{ log }, { topic }] = [this.journal, this.projection];
    const ends = await waitForEndOffsets(log, topic, stopping);
    if (offsets.some((offset, i) => offset > (ends[i] ?? -1))) throw new Error(`it is ahead of the ${topic}`);
    const compare = (partition: number, value: string | null) => {
      if (digestOf(value) !== positions[partition]?.digest) throw new Error(`the ${topic} has other records`);
    };
    const starts = offsets.map((offset) => Math.max(0, offset - 1));
    await scan(log, topic, offsets, compare, starts, stopping);
  }

  /** Never rejects: a server goes on without checkpoints, and only its next start is slower. */
  private async save(): Promise<void> {
    if (!this.keepsCheckpoint || !this.matchesPositions) return;
    const { name, version } = this.projection;
    const positions = [...this.positions];
    const startedAt = performance.now();
    this.unsavedCharacters = 0;
    try {
      // What little room a full disk has left is for revocations.
      if (this.journal.log.isDiskFull?.()) return;
      this.hasUnsaved = false;
      const entries = await this.projection.snapshot();
      await writeCheckpoint(this.path, { journalId: this.journal.id, name, version, positions, entries });
      this.hasWarned = false;
    } catch (error) {
      if (!this.hasWarned) this.logger.warn({ projection: name, err: error }, 'Cannot write a checkpoint');
      this.hasWarned = true;
      this.hasUnsaved = true;
    } finally {
      const now = performance.now();
      this.nextSaveAt = now + Math.max(MIN_PAUSE_MS, PAUSE_PER_SAVE * (now - startedAt));
    }
  }
}
