import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';
import { Refusal } from '#api';
import { seqNotReached } from '#auth';
import { JournalFold, type OrgState, type Step } from '#domain';
import { Timeouts } from '#limits';
import { Barrier, type Batch, Journal } from '#log';
import { Telemetry } from '#telemetry';
import { History } from '../history/history.js';
import { OrgHistory } from '../history/org-history.js';

/** The registry's fold of the journal: the present in memory, the past in `History`. */
@Injectable()
export class Replica {
  readonly fold: JournalFold;
  private readonly barrier: Barrier;
  private readonly listeners: ((step: Step) => void)[] = [];
  private readonly changes = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly journal: Journal,
    private readonly history: History,
    private readonly telemetry: Telemetry,
    private readonly timeouts: Timeouts,
  ) {
    this.fold = new JournalFold(journal.log.partitions);
    this.barrier = new Barrier(journal.log);
    telemetry.watch('registry', this.barrier);
    telemetry.watchDisk(() => history.isBehind);
    void this.barrier.ready.then(() => history.index());
  }

  get ready(): Promise<void> {
    return this.barrier.ready;
  }

  /** The listener hears of each record once it has been applied. */
  listen(listener: (step: Step) => void): void {
    this.listeners.push(listener);
  }

  apply({ partition, offset, values }: Batch): void {
    values.forEach((value, i) => {
      const step = this.fold.apply(partition, value);
      if (step.verdict === 'accepted') this.history.add(step.record, partition, offset + i);
      this.telemetry.noteStep('registry', step, partition, offset + i);
      for (const listener of this.listeners) listener(step);
      if ('record' in step) this.changes.emit(`org ${step.record.commit.org}`);
    });
    this.history.flushUnlessFull();
    this.barrier.advance(partition, offset + values.length);
  }

  /** The org, with every write that was acknowledged before this call. The registry never answers from less. */
  async current(org: string, minSeq = 0): Promise<OrgState> {
    const partition = this.journal.partitionOf(org);
    await this.catchUp(partition);
    const isReached = () => this.fold.org(org).state.seq >= minSeq;
    if (!(await this.barrier.until(partition, isReached, this.timeouts.minSeqMs))) throw seqNotReached(minSeq);
    return this.fold.org(org).state;
  }

  /** Whether the org moves on from `seq`, or is halted, before the time is up or the signal comes. */
  passes(org: OrgState, seq: number, patienceMs: number, signal: AbortSignal): Promise<boolean> {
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
      const timer = setTimeout(finish, patienceMs);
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
    const passing = this.barrier.pass(partition, this.timeouts.catchUpMs);
    if (typeof passing === 'boolean' ? passing : await this.telemetry.timeBarrier('registry', passing)) return;
    throw new Refusal('unavailable', 'The registry cannot catch up with the journal, and changed nothing. Try again.');
  }
}
