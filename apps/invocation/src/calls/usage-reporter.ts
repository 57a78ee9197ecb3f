import { Injectable } from '@nestjs/common';
import type { SkillRow } from '#domain';
import { SideStore } from '#log';
import { Flusher, Lifecycle } from '#server';
import { Logger } from '#telemetry';
import { Counter } from '#usage';
import type { CallContext } from '../access/call-authorizer.js';

/** Counts skill calls in memory, and stores the counts in the background. */
@Injectable()
export class UsageReporter extends Flusher {
  private readonly counter: Counter;

  constructor(store: SideStore, logger: Logger, lifecycle: Lifecycle) {
    super('usage counts', () => this.counter.flush(), logger, lifecycle);
    this.counter = new Counter(store);
  }

  count({ org }: CallContext, workspace: string, skill: SkillRow): void {
    this.counter.count(org.id, skill, workspace);
  }
}
