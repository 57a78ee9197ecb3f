import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Refusal } from '#api';
import { OverLimit, REQUEST_LIMITS, Sealer, type WorkLimits } from '#dlp';
import { removedAt } from '#domain';
import { closeSignalOf } from '#http';
import { CallAuthorizer, type CallContext } from '../access/call-authorizer.js';
import { type InputOf, type Job, type JobName, type JobResult, type OutputOf, runJob } from './jobs.js';
import { Recognizer } from './recognizer.js';
import { WorkerPool } from './worker-pool.js';

/** A request with a larger body goes to a worker at once. */
const INLINE_BODY_LENGTH = 128 * 1024;

/** These limits allow a few milliseconds of work. A job that passes one restarts on a worker. */
const INLINE_LIMITS: WorkLimits = {
  ...REQUEST_LIMITS,
  characters: 128 * 1024,
  findings: 2000,
  compiled: 1024 * 1024,
  searchSteps: 1024 * 1024,
  patternMs: 10,
  elapsedMs: 20,
};

/**
 * Masks a request under its org's policy: on the main thread if it is small, and on a worker thread
 * otherwise.
 */
@Injectable()
export class Masking {
  constructor(
    private readonly authorizer: CallAuthorizer,
    private readonly sealer: Sealer,
    private readonly pool: WorkerPool,
    private readonly recognizer: Recognizer,
  ) {}

  /** `sealed` comes from an earlier answer. With it, a value keeps the mask that it had there. */
  async run<N extends JobName>(
    ctx: CallContext,
    name: N,
    input: InputOf<N>,
    sealed?: string | null,
  ): Promise<OutputOf<N>> {
    const { org, caller, reply } = ctx;
    const policy = org.get('dlpPolicy');
    const types = this.recognizer.typesFor(policy);
    const recognized = types.length > 0 ? new Map() : undefined;
    const { userId } = caller;
    const context = { org: org.id, userId, seq: org.seq, removedAt: removedAt(org, userId), policy, recognized };
    const job = { name, input, sealed, context };
    for (;;) {
      const result =
        this.runInline(job, reply) ?? (await this.awaitAuthorized(ctx, (signal) => this.runOnWorker(job, ctx, signal)));
      if ('output' in result) return result.output;
      const findings = await this.awaitAuthorized(ctx, (signal) =>
        this.recognizer.find(result.unrecognized, types, signal),
      );
      for (const [text, found] of findings) recognized?.set(text, found);
    }
  }

  private runInline<N extends JobName>(job: Job<N>, { request }: FastifyReply): JobResult<N> | undefined {
    const length = typeof request.body === 'string' ? request.body.length : Number(request.headers['content-length']);
    if (length > INLINE_BODY_LENGTH) return undefined;
    try {
      return runJob(job, this.sealer, INLINE_LIMITS);
    } catch (error) {
      if (error instanceof OverLimit) return undefined;
      throw error;
    }
  }

  private runOnWorker<N extends JobName>(job: Job<N>, ctx: CallContext, signal: AbortSignal): Promise<JobResult<N>> {
    return this.pool.run(job, signal, () => this.requireAccess(ctx));
  }

  /**
   * Slow work stops when the caller hangs up, and its result is not given to one who has lost their
   * key meanwhile.
   */
  private async awaitAuthorized<T>(ctx: CallContext, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const signal = closeSignalOf(ctx.reply);
    try {
      const result = await work(signal);
      this.requireAccess(ctx);
      return result;
    } catch (error) {
      // As a refusal, it is not logged as a failure of the server.
      throw signal.aborted ? new Refusal('invalid_request', 'The caller hung up.') : error;
    }
  }

  private requireAccess(ctx: CallContext): void {
    if (this.authorizer.reauthorize(ctx)) return;
    throw new Refusal('unauthenticated', 'The key or login lost its access while the request was being masked.');
  }
}
