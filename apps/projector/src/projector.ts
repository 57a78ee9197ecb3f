import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { cloudEventOf, type ModelRecord, type Row, ROWS_VERSION, type Step } from '#domain';
import { type Batch, Journal, LogUnfit, type NewRecord, type Topic } from '#log';
import { JournalState, type Projection, ProjectionRunner, type StateEntry } from '#projection';
import { Lifecycle } from '#server';
import { Logger } from '#telemetry';
import { Erasures } from './erasures.js';
import { ModelProgress } from './model-progress.js';

const RESEND_MS = 500;

/** What the projector does with the records that it folds depends on the log. */
abstract class Projector implements Projection<StateEntry[]> {
  readonly name = 'projector';
  readonly version = ROWS_VERSION;
  readonly topic = 'journal';
  readonly role = 'projector';
  protected readonly state: JournalState;

  constructor(
    runner: ProjectionRunner,
    protected readonly journal: Journal,
  ) {
    this.state = new JournalState(this.role, runner);
  }

  abstract apply(batch: Batch): Promise<void>;

  abstract restore(entries: StateEntry[], offsets: readonly number[]): void | Promise<void>;

  snapshot(): StateEntry[] {
    return this.state.snapshot();
  }

  protected modelRecord(change: Omit<ModelRecord, 'journalId' | 'version'>): NewRecord {
    const record: ModelRecord = { journalId: this.journal.id, version: ROWS_VERSION, ...change };
    return { key: randomUUID(), value: JSON.stringify(record) };
  }
}

const changeOf = (step: Step) =>
  'rows' in step ? { org: step.record.commit.org, rows: step.rows } : { org: null, rows: [] };

/**
 * Turns each journal record into its events and exactly one model record. There are no transactions:
 * the events go first and the model record marks the work as done, so a crash can repeat events but
 * never lose one.
 */
@Injectable()
export class KafkaProjector extends Projector {
  /** Undefined once the projector has caught up. */
  private erasures: Erasures | undefined;

  constructor(
    runner: ProjectionRunner,
    journal: Journal,
    private readonly progress: ModelProgress,
    private readonly lifecycle: Lifecycle,
    private readonly logger: Logger,
  ) {
    super(runner, journal);
    this.erasures = new Erasures(journal.log, this.state.fold, lifecycle.stopping);
    void this.state.barrier.ready.then(() => (this.erasures = undefined));
  }

  async apply(batch: Batch): Promise<void> {
    const { partition } = batch;
    const from = await this.progress.findResumption();
    const { erasures } = this;
    const unsent: [Step, number][] = [];
    this.state.apply(batch, (step, offset) => {
      if (offset < (from.model[partition] ?? 0)) return;
      unsent.push([step, offset]);
      if (step.verdict === 'accepted') erasures?.add(step.record.commit);
    });
    if (unsent.length === 0) return;
    await erasures?.lookAhead(partition, batch.offset + batch.values.length);

    const unpublished = unsent.filter(([, offset]) => offset >= (from.events[partition] ?? 0));
    const events = unpublished.flatMap(([step]) => this.eventsOf(step, erasures));
    await this.send('events', partition, events);
    const model = unsent.map(([step, offset]) =>
      this.modelRecord({ offset, ...changeOf(withoutErased(step, erasures)) }),
    );
    await this.send('model', partition, model);
  }

  /** The records that `model` lacks can only be made by folding the journal from before them. */
  async restore(entries: StateEntry[], offsets: readonly number[]): Promise<void> {
    const { model } = await this.progress.findResumption();
    if (offsets.some((offset, i) => offset > (model[i] ?? 0))) throw new Error('it is ahead of the model topic');
    this.state.restore(entries);
  }

  private eventsOf(step: Step, erasures: Erasures | undefined): NewRecord[] {
    if (step.verdict !== 'accepted') return [];
    const { org, events } = step.record.commit;
    return events.map((event) => {
      const body = erasures?.has(org, event.body) ? undefined : step.record.bodies.get(event.body ?? '');
      return { key: org, value: JSON.stringify(cloudEventOf(this.journal.id, org, event, body)) };
    });
  }

  /** Tries until it works or the server stops, since no later record may overtake these. */
  private async send(topic: Topic, partition: number, records: NewRecord[]): Promise<void> {
    for (let isFirst = true; records.length > 0; isFirst = false) {
      try {
        await this.journal.log.append(topic, partition, records);
        return;
      } catch (error) {
        if (error instanceof LogUnfit) throw error;
        if (isFirst) this.logger.warn({ err: error }, `The projector cannot send to ${topic}, and keeps trying`);
        await sleep(RESEND_MS, undefined, { signal: this.lifecycle.stopping });
      }
    }
  }
}

/**
 * Turns each row whose text was erased into a deletion. Only a version that is out of use can be
 * erased, so a later record sets or deletes that row again, and the model ends up the same.
 */
function withoutErased(step: Step, erasures: Erasures | undefined): Step {
  if (!erasures || !('rows' in step)) return step;
  const { org } = step.record.commit;
  const erased = new Set<Row>(step.textRows.flatMap(([row, hash]) => (erasures.has(org, hash) ? row : [])));
  return { ...step, rows: step.rows.map((row) => (erased.has(row) ? { ...row, value: null } : row)) };
}

/**
 * On the embedded log, `model` is empty at each start and nobody can read `events`. So the projector
 * sends nothing until it has caught up, then its whole state, and from then on each change.
 */
@Injectable()
export class EmbeddedProjector extends Projector {
  /** The offset of the first journal record that has not been folded. */
  private next = 0;
  private hasSentState = false;

  constructor(runner: ProjectionRunner, journal: Journal, lifecycle: Lifecycle) {
    super(runner, journal);
    this.state.barrier.ready.then(() => this.sendState()).catch(lifecycle.fail);
  }

  async apply(batch: Batch): Promise<void> {
    const records: NewRecord[] = [];
    this.state.apply(batch, (step, offset) => {
      this.next = offset + 1;
      if (this.hasSentState) records.push(this.modelRecord({ offset, ...changeOf(step) }));
    });
    await this.journal.log.append('model', 0, records);
  }

  restore(entries: StateEntry[], [next = 0]: readonly number[]): void {
    this.state.restore(entries);
    this.next = next;
  }

  private sendState(): Promise<void> {
    this.hasSentState = true;
    // Each row has `next: 0`, so that the model passes no barrier until it has the last record.
    const rows = [...this.state.fold.orgs].flatMap(([org, { state }]) =>
      state.rows().map((row) => this.modelRecord({ offset: 0, next: 0, org, rows: [row] })),
    );
    const end = this.modelRecord({ offset: 0, next: this.next, org: null, rows: [] });
    return this.journal.log.append('model', 0, [...rows, end]);
  }
}
