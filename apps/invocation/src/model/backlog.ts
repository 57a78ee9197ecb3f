import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { type Batch, Journal, type Reader } from '#log';
import { Logger } from '#telemetry';
import { Model } from './model.js';
import { type Lag, UnappliedCommits } from './unapplied-commits.js';

/** Reading ends when no barrier has failed for this long. While the model is behind, one fails every second. */
const IDLE_MS = 5000;
const RESTART_MS = 1000;

/**
 * The journal records that the model has not applied. They are read only while barriers fail, and from where the model
 * stands. That needs no request, so what was acknowledged while only the projector was down is still known
 * if Kafka goes down too.
 */
@Injectable()
export class Backlog implements OnModuleDestroy {
  private readonly commits: UnappliedCommits;
  /** For each partition, the offset after the last record that was read. */
  private readonly next: number[];
  private reader: Reader | undefined;
  private idleTimer: NodeJS.Timeout | undefined;
  /** Barriers also fail while a start replays the model, and reading then would mean reading the whole journal. */
  private mayReadAt = Infinity;

  constructor(
    private readonly model: Model,
    private readonly journal: Journal,
    private readonly logger: Logger,
  ) {
    const { partitions } = journal.log;
    this.commits = new UnappliedCommits(partitions, model);
    this.next = Array.from({ length: partitions }, () => 0);
    void model.barrier.ready.then(() => (this.mayReadAt = 0));
    model.barrier.onFailure = () => this.keepReading();
  }

  /** By the records that have been read so far. */
  lagOf(org: string): Lag {
    return this.commits.lagOf(org);
  }

  /** Whether every record before `end` was applied or read in time. */
  readTo(partition: number, end: number, timeoutMs: number): boolean | Promise<boolean> {
    const isRead = () => this.firstUnread(partition) >= end;
    if (isRead()) return true;
    this.keepReading();
    return this.reader !== undefined && this.model.barrier.until(partition, isRead, timeoutMs);
  }

  onModuleDestroy(): void {
    this.mayReadAt = Infinity;
    this.stopReading();
  }

  private firstUnread(partition: number): number {
    return Math.max(this.next[partition] ?? 0, this.model.journalOffset(partition));
  }

  private keepReading(): void {
    if (performance.now() < this.mayReadAt) return;
    this.idleTimer = this.idleTimer?.refresh() ?? setTimeout(() => this.stopReading(), IDLE_MS);
    this.reader ??= this.journal.log.read('journal', {
      from: this.next.map((_, partition) => this.firstUnread(partition)),
      onBatch: (batch) => this.take(batch),
      onFailure: (error) => {
        this.logger.error({ err: error }, 'The journal cannot be read, so calls get 503 while the model is behind');
        this.mayReadAt = Math.max(this.mayReadAt, performance.now() + RESTART_MS);
        this.stopReading();
      },
    });
  }

  private stopReading(): void {
    clearTimeout(this.idleTimer);
    void this.reader?.stop();
    this.idleTimer = this.reader = undefined;
    this.commits.forgetApplied();
  }

  private take(batch: Batch): void {
    const { partition, offset, values } = batch;
    const blocked = this.commits.add(batch);
    this.next[partition] = offset + values.length;
    this.model.barrier.wake(partition);
    for (const org of blocked) this.model.notify(org);
  }
}
