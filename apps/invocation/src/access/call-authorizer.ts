import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Refusal } from '#api';
import { Authenticator, reauthorize, seqNotReached } from '#auth';
import {
  type Caller,
  type Claim,
  noSuchWorkspace,
  type OrgState,
  type Permission,
  requireKey,
  requireWorkspace,
} from '#domain';
import { minSeqOf } from '#http';
import { Timeouts } from '#limits';
import { Journal } from '#log';
import { Settings } from '#server';
import { Telemetry } from '#telemetry';
import { Backlog } from '../model/backlog.js';
import { Model } from '../model/model.js';

const ADVICE = 'Try again; if it lasts, check Kafka and the projector.';

const ANY_CALLER: Permission = { audience: 'caller', writes: false };

export interface CallContext {
  org: OrgState;
  claim: Claim;
  caller: Caller;
  stale: boolean;
  reply: FastifyReply;
}

/** The way into every invocation route: the read barrier, then the key, then the route's own work. */
@Injectable()
export class CallAuthorizer {
  private readonly staleAnswers;
  private turn: Promise<undefined> | undefined;

  constructor(
    private readonly model: Model,
    private readonly backlog: Backlog,
    private readonly journal: Journal,
    private readonly authenticator: Authenticator,
    private readonly settings: Settings,
    private readonly telemetry: Telemetry,
    private readonly timeouts: Timeouts,
  ) {
    this.staleAnswers = telemetry.counter('stale_answers', 'Requests answered from a model that may be behind');
  }

  /** Nothing is awaited between checking the key and `work`, so both see one state. That is why this is no guard. */
  authorize<R>(reply: FastifyReply, work: (ctx: CallContext) => R): Promise<R> {
    return this.arrive(reply, (org, claim, stale) =>
      work({ org, claim, caller: this.authenticator.admit(org, claim, ANY_CALLER), stale, reply }),
    );
  }

  /**
   * For a stream or slow work: the context as it would be now, unless the caller has lost their access. It throws the
   * refusal that a new request would get if the model is known to lack a change that must hold.
   */
  reauthorize(ctx: CallContext): CallContext | undefined {
    if (this.backlog.lagOf(ctx.org.id) === 'blocking') throw changeNotApplied();
    const caller = reauthorize(ctx.org, ctx.claim, ANY_CALLER);
    return caller && { ...ctx, caller };
  }

  /** For a workspace's route that answers every user alike, so that a service key need name none. */
  authorizeWorkspace(reply: FastifyReply, workspaceId: string): Promise<void> {
    return this.arrive(reply, (org, claim) => {
      if (!this.authenticator.admitService(org, claim))
        requireWorkspace(org, this.authenticator.admit(org, claim, ANY_CALLER), workspaceId);
      else if (!org.get('workspaces', workspaceId)) throw noSuchWorkspace();
    });
  }

  /** A first look, before a large body is read. It admits nobody, and spends nothing of the rate limit. */
  async requireKnownKey(reply: FastifyReply): Promise<void> {
    await this.arrive(reply, requireKey);
  }

  private async arrive<R>(reply: FastifyReply, admit: (org: OrgState, claim: Claim, stale: boolean) => R): Promise<R> {
    const claiming = this.authenticator.claimOf(reply.request);
    const claim = claiming instanceof Promise ? await claiming : claiming;
    const minSeq = minSeqOf(reply.request);
    const partition = this.journal.partitionOf(claim.org);
    const { barrier } = this.model;

    const passing = this.passBarrier(partition);
    if (typeof passing === 'boolean') await this.endOfTurn();
    const passed = typeof passing === 'boolean' ? passing : await this.telemetry.timeBarrier('invocation', passing);
    const isJournalRead = passed || (await this.readBacklog(partition));
    const isReached = () => this.model.org(claim.org).seq >= minSeq;
    if (!isReached() && !(await barrier.until(partition, isReached, this.timeouts.minSeqMs)))
      throw seqNotReached(minSeq);
    const stale = !passed && this.isStale(claim.org, isJournalRead);
    if (stale) this.allowStale(reply, barrier.stalenessMs(partition));

    return admit(this.model.org(claim.org), claim, stale);
  }

  /**
   * Requests that arrive together are worked on together and then answered together, as after a shared barrier. Under
   * load that takes about a third less CPU than a system call between any two.
   */
  private endOfTurn(): Promise<void> {
    return (this.turn ??= setImmediate().then(() => (this.turn = undefined)));
  }

  /** Once a barrier has failed, requests no longer wait for their own; the one in the background finds the recovery. */
  private passBarrier(partition: number): boolean | Promise<boolean> {
    const { barrier } = this.model;
    if (barrier.stalenessMs(partition) > 0) return false;
    return this.settings.consistency === 'eventual' || barrier.pass(partition, this.timeouts.barrierMs);
  }

  /** False if Kafka is down. Records that are known to exist and cannot be read in time might revoke any key. */
  private async readBacklog(partition: number): Promise<boolean> {
    const end = await this.model.barrier.findEnd(partition, this.timeouts.barrierMs);
    if (end === undefined) return false;
    if (await this.backlog.readTo(partition, end, this.timeouts.barrierMs)) return true;
    throw new Refusal('unavailable', `The model has not caught up yet. ${ADVICE}`);
  }

  /** For a request whose barrier failed. An org with no commit in the backlog lacks nothing, whatever others lack. */
  private isStale(org: string, isJournalRead: boolean): boolean {
    const lag = this.backlog.lagOf(org);
    if (lag === 'blocking') throw changeNotApplied();
    return lag === 'content' || !isJournalRead;
  }

  private allowStale(reply: FastifyReply, stalenessMs: number): void {
    if (stalenessMs > this.settings.maxStaleMs) {
      const state = stalenessMs === Infinity ? 'has not caught up yet' : 'is older than --max-stale allows';
      throw new Refusal('unavailable', `The model ${state}. ${ADVICE}`);
    }
    reply.header('skillog-stale', 'true');
    this.staleAnswers.inc();
  }
}

function changeNotApplied(): Refusal {
  const detail = 'This org has a change that must hold for every call, and the model does not have it yet.';
  return new Refusal('unavailable', `${detail} ${ADVICE}`);
}
