import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';
import { Refusal } from '#api';
import { seqNotReached } from '#auth';
import { type JournalFold, type OrgState, ROWS_VERSION, type Step } from '#domain';
import { Timeouts } from '#limits';
import { type Batch, Journal } from '#log';
import { type Barrier, JournalState, type Projection, ProjectionRunner, type StateEntry } from '#projection';
import { Telemetry } from '#telemetry';
import { History } from '../history/history.js';
import { OrgHistory } from '../history/org-history.js';
import { type Buckets, WriteLimit } from './write-limit.js';

type Entries = [Buckets, ...StateEntry[]];

/** The registry's copy of every org's present state, in memory. `History` has the past. */
@Injectable()
export class Replica implements Projection<Entries> {
  readonly name = 'registry';
  readonly version = ROWS_VERSION;
  readonly topic = 'journal';
  readonly role = 'registry';
  readonly fold: JournalFold;
  private readonly state: JournalState;
  private readonly barrier: Barrier;
  private readonly listeners: ((step: Step) => void)[] = [];
  private readonly changes = new EventEmitter().setMaxListeners(0);

  constructor(
    runner: ProjectionRunner,
    private readonly journal: Journal,
    private readonly history: History,
    private readonly writeLimit: WriteLimit,
    private readonly telemetry: Telemetry,
    private readonly timeouts: Timeouts,
  ) {
    this.state = new JournalState(this.role, runner);
    this.fold = this.state.fold;
    this.barrier = this.state.barrier;
  }

  get ready(): Promise<void> {
    return this.barrier.ready;
  }

  /** The listener hears of each record once it has been applied, but not of those in a checkpoint. */
  listen(listener: (step: Step) => void): void {
    this.listeners.push(listener);
  }

  apply(batch: Batch): void {
    this.state.apply(batch, (step) => {
      if (step.verdict === 'accepted') this.writeLimit.count(step.record);
      for (const listener of this.listeners) listener(step);
      if ('record' in step) this.changes.emit(`org ${step.record.commit.org}`);
    });
  }

  snapshot(): Entries {
    return [this.writeLimit.snapshot(), ...this.state.snapshot()];
  }

  restore([buckets, ...entries]: Entries): void {
    this.state.restore(entries);
    this.writeLimit.restore(buckets);
  }

  /** The org, with every write that was acknowledged before this call. The registry never answers from less. */
  async current(org: string, minSeq = 0): Promise<OrgState> {
    const partition = this.journal.partitionOf(org);
    await this.catchUp(partition);
    const isReached = () => this.fold.org(org).state.seq >= minSeq;
    if (!(await this.barrier.until(partition, isReached, this.timeouts.minSeqMs))) throw seqNotReached(minSeq);
    return this.fold.org(org).state;
  }

  /** Waits until the org has an event after `seq`, or is halted. False if the time is up or the signal comes first. */
  waitForChange(org: OrgState, seq: number, timeoutMs: number, signal: AbortSignal): Promise<boolean> {
    const hasMoved = () => org.seq > seq || org.get('status') !== undefined;
    if (hasMoved() || signal.aborted) return Promise.resolve(hasMoved());
    return new Promise((resolve) => {
      const finish = () => {
        clearTimeout(timer);
        this.changes.off(`org ${org.id}`, check);
        signal.removeEventListener('abort', finish);
        resolve(hasMoved());
      };
      const check = () => {
        if (hasMoved()) finish();
      };
      const timer = setTimeout(finish, timeoutMs);
      this.changes.on(`org ${org.id}`, check);
      signal.addEventListener('abort', finish);
    });
  }

  pastOf(org: string): OrgHistory {
    return new OrgHistory(this.history, org);
  }

  async everyOrg(): Promise<OrgState[]> {
    await Promise.all(Array.from({ length: this.journal.log.partitions }, (_, partition) => this.catchUp(partition)));
    return [...this.fold.orgs.values()].map(({ state }) => state);
  }

  private async catchUp(partition: number): Promise<void> {
    this.history.checkFiles();
    const passing = this.barrier.pass(partition, this.timeouts.catchUpMs);
    if (typeof passing === 'boolean' ? passing : await this.telemetry.timeBarrier('registry', passing)) return;
    throw new Refusal('unavailable', 'The registry cannot catch up with the journal, and changed nothing. Try again.');
  }
}
