import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { cloudEventOf, JournalFold, ModelCheckpoints, type ModelRecord, type Step } from '#domain';
import { Barrier, type Batch, endOffsets, Journal, LogUnfit, type NewRecord, scan, type Topic } from '#log';
import { Logger, Telemetry } from '#telemetry';
import { fallsShort } from './falls-short.js';

const RESEND_MS = 500;
const MODEL_CHECK_MS = 2000;

export interface ProjectorOptions {
  /** False on the embedded log, whose `events` topic nobody could read. */
  publishes: boolean;
  /** The projector cannot go on. */
  onFailure: (error: unknown) => void;
}

export const OPTIONS = Symbol('ProjectorOptions');

/**
 * Turns each journal record into its events and exactly one model record. There are no transactions: events go first and
 * the model record marks the work as done, so a crash can repeat events but never lose one.
 */
@Injectable()
export class Projector implements OnModuleInit, OnModuleDestroy {
  private readonly fold: JournalFold;
  private readonly barrier: Barrier;
  private readonly stopping = new AbortController();
  /** For each partition, the first journal offset that `model` lacked at the start. */
  private resumeAt: Promise<number[]> | undefined;
  /** For each partition, how many journal records `model` is known to cover. */
  private readonly projected: number[] = [];

  constructor(
    private readonly journal: Journal,
    private readonly telemetry: Telemetry,
    private readonly logger: Logger,
    @Inject(OPTIONS) private readonly options: ProjectorOptions,
  ) {
    this.fold = new JournalFold(journal.log.partitions);
    this.barrier = new Barrier(journal.log);
    telemetry.watch('projector', this.barrier);
  }

  async project({ partition, offset, values }: Batch): Promise<void> {
    const resumeAt = (await (this.resumeAt ??= this.findResumption()))[partition] ?? 0;
    const events: NewRecord[] = [];
    const model: NewRecord[] = [];
    values.forEach((value, i) => {
      const step = this.fold.apply(partition, value);
      this.telemetry.noteStep('projector', step, partition, offset + i);
      if (offset + i < resumeAt) return;
      events.push(...this.eventsOf(step));
      model.push(this.modelRecordOf(step, offset + i));
    });
    await this.send('events', partition, events);
    await this.send('model', partition, model);
    this.projected[partition] = offset + values.length;
    this.barrier.advance(partition, offset + values.length);
  }

  onModuleInit(): void {
    this.watchModel().catch((error: unknown) => {
      if (!this.stopping.signal.aborted) this.options.onFailure(error);
    });
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }

  private async findResumption(): Promise<number[]> {
    const { log, id } = this.journal;
    const checkpoints = new ModelCheckpoints(id, log.partitions);
    await scan(log, 'model', await this.endsOf('model'), (partition, value) => checkpoints.admit(partition, value));
    if (await fallsShort(() => this.endsOf('journal'), checkpoints.next, this.stopping.signal)) {
      throw new LogUnfit(
        'The model is ahead of the journal, so the journal has lost records or is an older copy. If that is ' +
          'intended, delete the model topic, then restart the projectors and invocation services.',
      );
    }
    return checkpoints.next;
  }

  /** A model that was made anew takes this projector's records, but no reader could use them without the earlier ones. */
  private async watchModel(): Promise<never> {
    const { signal } = this.stopping;
    do await sleep(MODEL_CHECK_MS, undefined, { signal });
    while (!(await fallsShort(() => this.endsOf('model'), [...this.projected], signal)));
    throw new LogUnfit('The model topic was deleted or has lost records. Restart this service, which rebuilds it.');
  }

  private endsOf(topic: Topic): Promise<number[]> {
    return this.persist(`read the ${topic}`, () => endOffsets(this.journal.log, topic));
  }

  private eventsOf(step: Step): NewRecord[] {
    if (step.verdict !== 'accepted' || !this.options.publishes) return [];
    const { commit, bodies } = step.record;
    return commit.events.map((event) => ({
      key: commit.org,
      value: JSON.stringify(cloudEventOf(this.journal.id, commit.org, event, bodies.get(event.body ?? ''))),
    }));
  }

  private modelRecordOf(step: Step, offset: number): NewRecord {
    const change = 'rows' in step ? { org: step.record.commit.org, rows: step.rows } : { org: null, rows: [] };
    const record: ModelRecord = { journalId: this.journal.id, offset, ...change };
    return { key: randomUUID(), value: JSON.stringify(record) };
  }

  private async send(topic: Topic, partition: number, records: NewRecord[]): Promise<void> {
    if (records.length === 0) return;
    await this.persist(`send to ${topic}`, () => this.journal.log.append(topic, partition, records));
  }

  /** Tries until it works or the server stops, since nothing later may overtake this. */
  private async persist<T>(what: string, attempt: () => Promise<T>): Promise<T> {
    for (let isFirst = true; ; isFirst = false) {
      try {
        return await attempt();
      } catch (error) {
        if (error instanceof LogUnfit) throw error;
        if (isFirst) this.logger.warn({ err: error }, `The projector cannot ${what}, and keeps trying`);
        await sleep(RESEND_MS, undefined, { signal: this.stopping.signal });
      }
    }
  }
}
