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

/**
 * Authorizes every request to the invocation service. It waits at the read barrier until the model
 * has all acknowledged writes, checks the key, and then runs the route's work.
 */
@Injectable()
export class CallAuthorizer {
  private readonly staleAnswers;
  private iterationEnd: Promise<undefined> | undefined;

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

  /**
   * Nothing is awaited between the check of the key and `work`, so both see the same state. A Nest
   * guard could not promise that.
   */
  authorize<R>(reply: FastifyReply, work: (ctx: CallContext) => R): Promise<R> {
    return this.afterBarrier(reply, (org, claim, stale) =>
      work({ org, claim, caller: this.authenticator.authorizeMember(org, claim, ANY_CALLER), stale, reply }),
    );
  }

  /**
   * Checks a caller again during a stream or slow work, and returns undefined if they have lost
   * their access. It throws a 503 if the model is known to lack a change such as a revocation.
   */
  reauthorize(ctx: CallContext): CallContext | undefined {
    if (this.backlog.lagOf(ctx.org.id) === 'blocking') throw changeNotApplied();
    const caller = reauthorize(ctx.org, ctx.claim, ANY_CALLER);
    return caller && { ...ctx, caller };
  }

  /**
   * Authorizes a route that gives all users the same answer, so a service key need name no user.
   */
  authorizeWorkspace(reply: FastifyReply, workspaceId: string): Promise<void> {
    return this.afterBarrier(reply, (org, claim) => {
      if (!this.authenticator.authorizeService(org, claim))
        requireWorkspace(org, this.authenticator.authorizeMember(org, claim, ANY_CALLER), workspaceId);
      else if (!org.get('workspaces', workspaceId)) throw noSuchWorkspace();
    });
  }

  /**
   * Refuses an unknown key before a large body is read. It does not count against the rate limit.
   */
  async requireKnownKey(reply: FastifyReply): Promise<void> {
    await this.afterBarrier(reply, requireKey);
  }

  private async afterBarrier<R>(
    reply: FastifyReply,
    work: (org: OrgState, claim: Claim, stale: boolean) => R,
  ): Promise<R> {
    const pending = this.authenticator.claimOf(reply.request);
    const claim = pending instanceof Promise ? await pending : pending;
    const minSeq = minSeqOf(reply.request);
    const partition = this.journal.partitionOf(claim.org);
    const { barrier } = this.model;

    const passing = this.passBarrier(partition);
    if (typeof passing === 'boolean') await this.endOfLoopIteration();
    const passed = typeof passing === 'boolean' ? passing : await this.telemetry.timeBarrier('invocation', passing);
    const isJournalRead = passed || (await this.readBacklog(partition));
    const isReached = () => this.model.org(claim.org).seq >= minSeq;
    if (!isReached() && !(await barrier.until(partition, isReached, this.timeouts.minSeqMs)))
      throw seqNotReached(minSeq);
    const stale = !passed && this.isStale(claim.org, isJournalRead);
    if (stale) this.allowStale(reply, barrier.stalenessMs(partition));

    return work(this.model.org(claim.org), claim, stale);
  }

  /**
   * Lets all requests of one event loop iteration be read first, then worked on, and then answered.
   * Under load that takes about a third less CPU than a system call between any two.
   */
  private endOfLoopIteration(): Promise<void> {
    return (this.iterationEnd ??= setImmediate().then(() => (this.iterationEnd = undefined)));
  }

  /**
   * After a barrier has failed, requests stop waiting for their own. The barrier that runs in the
   * background each second notices the recovery.
   */
  private passBarrier(partition: number): boolean | Promise<boolean> {
    const { barrier } = this.model;
    if (barrier.stalenessMs(partition) > 0) return false;
    return this.settings.consistency === 'eventual' || barrier.pass(partition, this.timeouts.barrierMs);
  }

  /**
   * Reads the journal records that the model lacks, and returns false if Kafka is down. It throws
   * if they exist but cannot be read in time, since any of them might revoke the key.
   */
  private async readBacklog(partition: number): Promise<boolean> {
    const end = await this.model.barrier.findEnd(partition, this.timeouts.barrierMs);
    if (end === undefined) return false;
    if (await this.backlog.readTo(partition, end, this.timeouts.barrierMs)) return true;
    throw new Refusal('unavailable', `The model has not caught up yet. ${ADVICE}`);
  }

  /**
   * Decides whether an answer is stale after its barrier failed. An org with no commit in the
   * backlog is up to date, however far behind other orgs are.
   */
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
