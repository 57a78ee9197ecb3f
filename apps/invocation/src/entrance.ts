import { setImmediate } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Refusal } from '#api';
import {
  type Caller,
  type Claim,
  noSuchWorkspace,
  type OrgState,
  type Permission,
  requireKey,
  requireWorkspace,
} from '#domain';
import { Gate, minSeqOf, readmit, seqNotReached, Telemetry } from '#http';
import { Journal } from '#log';
import { Model } from './model/model.js';
import { OPTIONS, type InvocationOptions } from './options.js';

const PATIENCE_MS = 1000;

const ANY_CALLER: Permission = { audience: 'caller', writes: false };

export interface Visit {
  org: OrgState;
  claim: Claim;
  caller: Caller;
  stale: boolean;
  reply: FastifyReply;
}

/** The way into every invocation route: the read barrier, then the key, then the route's own work. */
@Injectable()
export class Entrance {
  private readonly staleAnswers;
  private turn: Promise<undefined> | undefined;

  constructor(
    private readonly model: Model,
    private readonly journal: Journal,
    private readonly gate: Gate,
    @Inject(OPTIONS) private readonly options: InvocationOptions,
    private readonly telemetry: Telemetry,
  ) {
    gate.consult((id) => model.org(id));
    this.staleAnswers = telemetry.counter('stale_answers', 'Requests answered from a model that may be behind');
  }

  /** Nothing is awaited between checking the key and `work`, so both see one state. That is why this is no guard. */
  enter<R>(reply: FastifyReply, work: (visit: Visit) => R): Promise<R> {
    return this.arrive(reply, (org, claim, stale) =>
      work({ org, claim, caller: this.gate.admit(org, claim, ANY_CALLER), stale, reply }),
    );
  }

  /** For a stream or slow work: the visit as it would be now, unless the caller has lost their access. */
  revisit(visit: Visit): Visit | undefined {
    const caller = readmit(visit.org, visit.claim, ANY_CALLER);
    return caller && { ...visit, caller };
  }

  /** For a workspace's route that answers every user alike, so that a service key need name none. */
  admitTo(reply: FastifyReply, workspaceId: string): Promise<void> {
    return this.arrive(reply, (org, claim) => {
      if (!this.gate.admitService(org, claim))
        requireWorkspace(org, this.gate.admit(org, claim, ANY_CALLER), workspaceId);
      else if (!org.get('workspaces', workspaceId)) throw noSuchWorkspace();
    });
  }

  /** A first look, before a large body is read. It admits nobody, and spends nothing of the rate limit. */
  async requireKnownKey(reply: FastifyReply): Promise<void> {
    await this.arrive(reply, requireKey);
  }

  private async arrive<R>(reply: FastifyReply, admit: (org: OrgState, claim: Claim, stale: boolean) => R): Promise<R> {
    const claiming = this.gate.claimOf(reply.request);
    const claim = claiming instanceof Promise ? await claiming : claiming;
    const minSeq = minSeqOf(reply.request);
    const partition = this.journal.partitionOf(claim.org);
    const { barrier } = this.model;

    const passing = this.passBarrier(partition);
    if (typeof passing === 'boolean') await this.endOfTurn();
    const stale = !(typeof passing === 'boolean' ? passing : await this.telemetry.timeBarrier('invocation', passing));
    const isReached = () => this.model.org(claim.org).seq >= minSeq;
    if (!isReached() && !(await barrier.until(partition, isReached, PATIENCE_MS))) throw seqNotReached(minSeq);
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
    return this.options.consistency === 'eventual' || barrier.pass(partition, PATIENCE_MS);
  }

  private allowStale(reply: FastifyReply, stalenessMs: number): void {
    if (stalenessMs > this.options.maxStaleMs) {
      const state = stalenessMs === Infinity ? 'has not caught up yet' : 'is older than --max-stale allows';
      throw new Refusal('unavailable', `The model ${state}. Try again; if it lasts, check Kafka and the projector.`);
    }
    reply.header('skillog-stale', 'true');
    this.staleAnswers.inc();
  }
}
