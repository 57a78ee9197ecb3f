import { Injectable } from '@nestjs/common';
import type { Subscription } from '#api';
import { Sealer } from '#dlp';
import { dropOrphans, followedSkills, type OrgState, ReservedSlugs, type SubscriptionRow } from '#domain';
import { Timeouts } from '#limits';
import { Lifecycle } from '#server';
import { Logger } from '#telemetry';
import { systemCommand } from '../journal/command.js';
import { Replica } from '../journal/replica.js';
import { Writer } from '../journal/writer.js';
import { Follower, type FollowerStatus } from './follower.js';
import { Mirror } from './mirror.js';

const NOT_STARTED: FollowerStatus = {
  state: 'syncing',
  lag: 0,
  lastSyncAt: null,
  lastError: null,
  clashes: [],
  refused: [],
};

const SEALING_PURPOSE = 'subscriptions';

/** Runs a follower for each subscription, once the registry has caught up with the journal. */
@Injectable()
export class Followers {
  private readonly running = new Map<string, Follower>();
  private isActive = false;

  constructor(
    private readonly replica: Replica,
    private readonly writer: Writer,
    private readonly sealer: Sealer,
    private readonly reserved: ReservedSlugs,
    private readonly logger: Logger,
    private readonly timeouts: Timeouts,
    { stopping }: Lifecycle,
  ) {
    void replica.ready.then(() => {
      this.isActive = !stopping.aborted;
      for (const { state } of replica.fold.orgs.values()) this.adjust(state);
    });
    replica.listen((step) => {
      if (!('rows' in step)) return;
      const { state } = replica.fold.org(step.record.commit.org);
      if (step.rows.some(({ table }) => table === 'subscriptions')) this.adjust(state);
      if (this.running.size === 0) return;
      for (const { id } of state.all('subscriptions')) this.running.get(id)?.notice(step.rows);
    });
    stopping.addEventListener('abort', () => {
      this.isActive = false;
      for (const follower of this.running.values()) follower.stop();
    });
  }

  sealKey(org: string, key: string): string {
    return this.sealer.sealSecret(org, SEALING_PURPOSE, key);
  }

  view(org: OrgState, { sealedKey, ...subscription }: SubscriptionRow): Subscription {
    const skills = followedSkills(org, (id) => id === subscription.id).length;
    return { ...subscription, skills, ...(this.running.get(subscription.id)?.status ?? NOT_STARTED) };
  }

  /** Deletes the skills of ended subscriptions that did not fit in the commit that ended them. */
  async dropOrphans(org: string): Promise<void> {
    const command = systemCommand(
      org,
      (state) => dropOrphans(state),
      (events) => events.length > 0,
    );
    while ((await this.writer.execute(command)).result);
  }

  private adjust(org: OrgState): void {
    if (!this.isActive) return;
    for (const [id, follower] of this.running) {
      const { assignment } = follower;
      if (assignment.org !== org || org.get('subscriptions', id) === assignment.subscription) continue;
      follower.stop();
      this.running.delete(id);
    }
    for (const subscription of org.all('subscriptions')) {
      if (this.running.has(subscription.id)) continue;
      const mirror = new Mirror(subscription, this.reserved, this.timeouts.subscriptionAnswerMs);
      const openKey = () => this.openKey(org.id, subscription);
      this.running.set(subscription.id, new Follower({ org, subscription, mirror, openKey }, this.writer, this.logger));
    }
  }

  private openKey(org: string, { sealedKey }: SubscriptionRow): string {
    const key = this.sealer.openSecret(org, SEALING_PURPOSE, sealedKey);
    if (key !== undefined) return key;
    throw new Error('Its key was sealed with a key that SKILLOG_SEAL_KEY lacks. Add that, or subscribe again.');
  }
}
