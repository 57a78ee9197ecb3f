import { Injectable } from '@nestjs/common';
import { Refusal } from '#api';
import { JournalFold, type OrgState, type Step } from '#domain';
import { seqNotReached, Telemetry } from '#http';
import { Barrier, type Batch, Journal } from '#log';
import { History } from './history.js';

const CATCH_UP_MS = 3000;
const MIN_SEQ_MS = 1000;

/** The registry's fold of the journal: the present in memory, the past in `History`. */
@Injectable()
export class Replica {
  readonly fold: JournalFold;
  private readonly barrier: Barrier;
  private readonly listeners: ((step: Step) => void)[] = [];

  constructor(
    private readonly journal: Journal,
    private readonly history: History,
    private readonly telemetry: Telemetry,
  ) {
    this.fold = new JournalFold(journal.log.partitions);
    this.barrier = new Barrier(journal.log);
    telemetry.watch('registry', this.barrier);
  }

  /** The listener hears of each record once it has been applied. */
  listen(listener: (step: Step) => void): void {
    this.listeners.push(listener);
  }

  apply({ partition, offset, values }: Batch): void {
    values.forEach((value, i) => {
      const step = this.fold.apply(partition, value);
      if (step.verdict === 'accepted') this.history.add(step.record);
      this.telemetry.noteStep('registry', step, partition, offset + i);
      for (const listener of this.listeners) listener(step);
    });
    this.history.flush();
    this.barrier.advance(partition, offset + values.length);
  }

  /** The org, with every write that was acknowledged before this call. The registry never answers from less. */
  async current(org: string, minSeq = 0): Promise<OrgState> {
    const partition = this.journal.partitionOf(org);
    await this.catchUp(partition);
    const isReached = () => this.fold.org(org).state.seq >= minSeq;
    if (!(await this.barrier.until(partition, isReached, MIN_SEQ_MS))) throw seqNotReached(minSeq);
    return this.fold.org(org).state;
  }

  async everyOrg(): Promise<OrgState[]> {
    await Promise.all(Array.from({ length: this.journal.log.partitions }, (_, partition) => this.catchUp(partition)));
    return [...this.fold.orgs.values()].map(({ state }) => state);
  }

  private async catchUp(partition: number): Promise<void> {
    const passing = this.barrier.pass(partition, CATCH_UP_MS);
    if (typeof passing === 'boolean' ? passing : await this.telemetry.timeBarrier('registry', passing)) return;
    throw new Refusal('unavailable', 'The registry cannot catch up with the journal, and changed nothing. Try again.');
  }
}
