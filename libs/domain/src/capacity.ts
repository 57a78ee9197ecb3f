import { Refusal } from '#api';
import type { DomainEvent } from './events.js';
import { evolve } from './evolve.js';
import type { OrgState } from './org-state.js';

/** Every instance holds each org's present in memory, so no org may grow without end, whatever its tier. */
export class Capacity {
  constructor(private readonly mib: number) {}

  /** Refuses a command that would add to a full org. Only commands are judged: a journal opens whatever its size. */
  require(org: OrgState, events: readonly DomainEvent[]): void {
    const before = org.weight;
    if (before < this.mib * 2 ** 20) return;
    const after = org.tentatively(() => {
      for (const event of events) org.apply(evolve(org, event));
      return org.weight;
    });
    if (after <= before) return;
    throw new Refusal(
      'too_large',
      `This org has filled its ${this.mib} MiB. Delete skills, labels or keys, ` +
        'or ask the operator to raise --org-capacity.',
    );
  }
}
