import { randomUUID } from 'node:crypto';
import type { Subscription } from '#api';
import {
  GLOBAL,
  type NewEvent,
  type OrgState,
  reconcile,
  type Reconciliation,
  type Row,
  storeParts,
  type SubscriptionRow,
} from '#domain';
import { messageOf } from '#server/config';
import type { Logger } from '#telemetry';
import { systemCommand } from '../journal/command.js';
import type { Writer } from '../journal/writer.js';
import { pause } from '../pause.js';
import type { Mirror } from './mirror.js';

const WAIT_SECONDS = 20;

/** This pause gathers a burst of changes into one commit, and spares the publisher's rate limit. */
const PAUSE_MS = 50;
const RETRY_MS = { first: 200, longest: 2000 };
/** After fetching files for this long, a follower looks for the publisher's deletes and disables again. */
const FETCH_MS = 1000;

const MAX_LISTED = 100;

export type FollowerStatus = Pick<Subscription, 'state' | 'lag' | 'lastSyncAt' | 'lastError' | 'clashes' | 'refused'>;

export interface Assignment {
  org: OrgState;
  subscription: SubscriptionRow;
  mirror: Mirror;
  openKey: () => string;
}

/**
 * Keeps one subscription's skills equal to the publisher's. Every registry instance runs one, with
 * no election. A follower writes only if no other has written since it asked the publisher, so a
 * slow one cannot put an older state back.
 */
export class Follower {
  private readonly stopping = new AbortController();
  private state: Subscription['state'] = 'syncing';
  private readonly startedAt = Date.now();
  private syncedAt: number | undefined;
  private lastError: string | null = null;
  private clashes: string[] = [];
  private refusedHere: Subscription['refused'] = [];
  /** Aborted to end the wait for the publisher's news, when something here has changed. */
  private nudged = new AbortController();

  constructor(
    readonly assignment: Assignment,
    private readonly writer: Writer,
    private readonly logger: Logger,
  ) {
    void this.run();
  }

  get status(): FollowerStatus {
    const { state, syncedAt, lastError } = this;
    const refused = [...this.assignment.mirror.shared.values()].flatMap((remote) =>
      'refusal' in remote ? { slug: remote.slug, reason: remote.refusal } : [],
    );
    return {
      state,
      lag: state === 'following' ? 0 : (Date.now() - (syncedAt ?? this.startedAt)) / 1000,
      lastSyncAt: syncedAt === undefined ? null : new Date(syncedAt).toISOString(),
      lastError,
      clashes: this.clashes
        .slice(0, MAX_LISTED)
        .map((slug) => ({ slug, reason: 'Another global skill has this slug.' })),
      refused: [...refused, ...this.refusedHere].slice(0, MAX_LISTED),
    };
  }

  /** Starts a round at once if these rows free a slug that clashed, restore a skill, or change what is held for review. */
  notice(rows: readonly Row[]): void {
    const taken = this.assignment.org.skillsAt(GLOBAL);
    const isWanted = ({ table, value }: Row) =>
      table === 'reviewRules' || (table === 'labels' && value?.followed) || (table === 'dismissals' && value === null);
    if (rows.some(isWanted) || this.clashes.some((slug) => !taken.has(slug))) this.nudged.abort();
  }

  stop(): void {
    this.stopping.abort();
    this.nudged.abort();
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    for (let pauseMs = 0, failures = 0; await pause(pauseMs, signal);) {
      try {
        this.state = (await this.round()) ? 'following' : 'syncing';
        if (this.state === 'following') this.syncedAt = Date.now();
        [this.lastError, failures, pauseMs] = [null, 0, PAUSE_MS];
      } catch (error) {
        this.fail(messageOf(error));
        pauseMs = Math.min(RETRY_MS.first * 2 ** failures++, RETRY_MS.longest);
      }
    }
  }

  /** True if the skills here now match the publisher's. */
  private async round(): Promise<boolean> {
    const { org, subscription, mirror } = this.assignment;
    const lastSync = () => org.get('syncs', subscription.id)?.seq;
    let known = lastSync();
    if (!(await this.pull())) return false;

    for (;;) {
      let settled: Reconciliation | undefined;
      const decide = (state: OrgState, time: string) => {
        settled = undefined;
        if (state.get('subscriptions', subscription.id) !== subscription) return [];
        const due = reconcile(state, subscription, mirror.shared, { time, newId: randomUUID });
        if (due.events.length === 0) settled = due;
        return lastSync() === known ? due.events : [];
      };
      const { wrote, synced } = await this.write(decide);
      if (!wrote) return this.finishRound(settled);
      known = synced;
    }
  }

  /** Fetches the files that some skills wait for. The next round writes those skills. */
  private async finishRound(settled: Reconciliation | undefined): Promise<boolean> {
    if (settled === undefined) return false;
    [this.clashes, this.refusedHere] = [settled.clashes, settled.refused];
    const { mirror, openKey } = this.assignment;
    const until = performance.now() + FETCH_MS;
    for (const wanted of settled.unfetched) {
      if (performance.now() > until) break;
      this.state = 'syncing';
      const contents = await mirror.fetch(openKey(), wanted, this.stopping.signal);
      while ((await this.write((org) => storeParts(org, contents))).wrote);
    }
    return settled.unfetched.length === 0;
  }

  /** `synced` is the last event that changed one of the subscription's skills, as the write leaves it. */
  private async write(decide: (org: OrgState, time: string) => NewEvent[]) {
    const { org, subscription } = this.assignment;
    const command = systemCommand(org.id, decide, (events, state) => ({
      wrote: events.length > 0,
      synced: state.get('syncs', subscription.id)?.seq,
    }));
    return (await this.writer.execute(command)).result;
  }

  /**
   * Reads one page from the publisher. A local change aborts only a long poll, so that a run of
   * such changes cannot keep a page from arriving.
   */
  private async pull(): Promise<boolean> {
    const { mirror, openKey } = this.assignment;
    const waits = this.state === 'following' && !this.nudged.signal.aborted;
    if (!waits) this.nudged = new AbortController();
    const { signal } = waits ? this.nudged : this.stopping;
    try {
      return await mirror.pull(openKey(), waits ? WAIT_SECONDS : 0, signal);
    } catch (error) {
      if (signal.aborted) return false;
      throw error;
    }
  }

  private fail(message: string): void {
    if (this.stopping.signal.aborted) return;
    const { org, subscription } = this.assignment;
    if (message !== this.lastError) this.logger.warn({ org: org.id, subscription: subscription.id }, message);
    [this.state, this.lastError] = ['failing', message];
  }
}
