import { createHmac, hash } from 'node:crypto';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { reauthorize } from '#auth';
import {
  authorize,
  type Caller,
  type Claim,
  type CommandContext,
  type DomainEvent,
  type NewEvent,
  OPERATOR,
  type OrgState,
  type Permission,
  removedAt,
} from '#domain';
import { idempotencyKeyOf, rawBodyOf } from '#http';
import type { OrgHistory } from '../history/org-history.js';
import type { Command, Retryable } from '../journal/command.js';
import type { Replica } from '../journal/replica.js';
import type { Writer } from '../journal/writer.js';

export interface Exchange {
  request: FastifyRequest;
  reply: FastifyReply;
}

/** An authorized request, through which its route submits commands to the journal. */
abstract class RequestContext {
  constructor(
    readonly exchange: Exchange,
    protected readonly writer: Writer,
    readonly replica: Replica,
  ) {}

  protected async submit<R>(command: Command<R>, author: string[]): Promise<R> {
    const { request, reply } = this.exchange;
    const { result, seq } = await this.writer.execute({ ...command, retryable: retryableOf(request, author) });
    reply.header('skillog-seq', seq);
    return result;
  }
}

type Decide = (context: CommandContext) => NewEvent[];
type Answer<R> = (events: DomainEvent[], context: CommandContext) => R;

export class MemberContext extends RequestContext {
  private readsPast = false;

  constructor(
    exchange: Exchange,
    writer: Writer,
    replica: Replica,
    readonly org: OrgState,
    public caller: Caller,
    private readonly claim: Claim,
    private readonly permission: Permission,
  ) {
    super(exchange, writer, replica);
  }

  get past(): OrgHistory {
    return this.replica.pastOf(this.org.id);
  }

  /**
   * Marks the write as one whose decision reads `past`. Such a command cannot see the commands
   * batched before it, so it starts a new commit.
   */
  withPast(): this {
    this.readsPast = true;
    return this;
  }

  /** Gives the response an ETag, which `If-Match` takes. */
  tag(version: number): void {
    this.exchange.reply.header('etag', `"${version}"`);
  }

  /** Checks the caller again during a stream, and updates `caller` with their current role. */
  isStillAllowed(): boolean {
    const caller = reauthorize(this.org, this.claim, this.permission);
    this.caller = caller ?? this.caller;
    return caller !== undefined;
  }

  /**
   * Submits the route's main command. A retry with the same `Idempotency-Key` repeats no change.
   */
  write(decide: Decide): Promise<void>;
  write<R>(decide: Decide, answer: Answer<R>): Promise<R>;
  write(decide: Decide, answer: Answer<unknown> = () => undefined): Promise<unknown> {
    const { userId, key } = this.caller;
    // A service key has fewer rights than its user's own, so neither may be given the other's
    // results.
    return this.submit(this.commandOf(decide, answer), [this.org.id, userId, key.userId === null ? key.id : '']);
  }

  /**
   * Submits a further command of a change that is too large for one commit, and returns whether it
   * changed anything. It ignores the `Idempotency-Key` and the org's capacity, so that the change
   * is not left half done.
   */
  async writePart(decide: Decide): Promise<boolean> {
    const command = this.commandOf(decide, (events) => events.length > 0);
    const { result, seq } = await this.writer.execute({ ...command, needsCapacity: false });
    // A command that changed nothing gets the org's latest `seq`, which may be another write's.
    if (result) this.exchange.reply.header('skillog-seq', seq);
    return result;
  }

  private commandOf<R>(decide: Decide, answer: Answer<R>): Command<R> {
    return {
      org: this.org.id,
      readsPast: this.readsPast,
      needsCapacity: true,
      authorize: (org, time) => {
        const caller = authorize(org, this.claim, this.permission);
        const context = { org, caller, time };
        return {
          actor: caller.userId,
          via: caller.key.login ? 'oidc' : `key:${caller.key.id}`,
          removedAt: removedAt(org, caller.userId),
          decide: () => decide(context),
          answer: (events) => answer(events, context),
        };
      },
    };
  }
}

export class OperatorContext extends RequestContext {
  async write<R>(
    orgId: string,
    decide: (org: OrgState) => NewEvent[],
    answer: (events: DomainEvent[], org: OrgState) => R,
  ): Promise<R> {
    await this.replica.current(orgId);
    const authorize = (org: OrgState) => ({
      actor: OPERATOR,
      via: OPERATOR,
      decide: () => decide(org),
      answer: (events: DomainEvent[]) => answer(events, org),
    });
    return this.submit({ org: orgId, authorize }, []);
  }
}

/**
 * Derives the ids by which a retry is recognized. Both are stored in the journal, so their
 * derivation can never change. The request's digest is keyed with the `Idempotency-Key`, which is
 * not stored; a plain hash would let someone confirm a guess at erased text.
 */
function retryableOf(request: FastifyRequest, author: string[]): Retryable | undefined {
  const key = idempotencyKeyOf(request);
  if (key === undefined) return undefined;
  const { 'if-match': ifMatch = '', 'if-none-match': ifNoneMatch } = request.headers;
  const digest = createHmac('sha256', key)
    .update(JSON.stringify([request.method, request.url, ifMatch].concat(ifNoneMatch ?? [])))
    .update(rawBodyOf(request) ?? '')
    .digest('hex');
  return { commandId: hash('sha256', JSON.stringify([...author, key])).slice(0, 32), request: digest.slice(0, 32) };
}
