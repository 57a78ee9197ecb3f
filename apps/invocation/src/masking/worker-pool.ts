import { availableParallelism } from 'node:os';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Piscina } from 'piscina';
import { Refusal } from '#api';
import { Sealer } from '#dlp';
import { Logger } from '#telemetry';
import { FairQueue } from './fair-queue.js';
import type { Job, JobName, JobResult } from './jobs.js';
import type { WorkerData, WorkerResult } from './worker.js';

/** `FairQueue` needs three slots to keep one free of any one org, and one of any one user. */
const THREADS = Math.min(Math.max(availableParallelism(), 3), 4);
const THREAD_HEAP_MIB = 1024;
const IDLE_MS = 60_000;
/** A last resort for slow code that the work limits do not count. They end a job much sooner. */
const MAX_JOB_MS = 60_000;

/**
 * Runs jobs on worker threads. A thread starts when one is needed, and ends after a minute without
 * work.
 */
@Injectable()
export class WorkerPool implements OnApplicationShutdown {
  private readonly queue = new FairQueue(THREADS);
  private threads: Piscina | undefined;

  constructor(
    private readonly sealer: Sealer,
    private readonly logger: Logger,
  ) {}

  /**
   * `beforeStart` runs when the job's turn has come, and can throw to drop it. `signal` stops it at
   * any point.
   */
  run<N extends JobName>(job: Job<N>, signal: AbortSignal, beforeStart: () => void): Promise<JobResult<N>> {
    return this.queue.run(job.context, signal, async () => {
      beforeStart();
      const result = await this.runOnThread(job, signal);
      if (!('refusal' in result)) return result;
      throw new Refusal(result.refusal.code, result.refusal.detail, result.refusal.extensions);
    });
  }

  async onApplicationShutdown(): Promise<void> {
    await this.threads?.destroy();
  }

  private async runOnThread<N extends JobName>(job: Job<N>, signal: AbortSignal): Promise<WorkerResult<N>> {
    const timeout = AbortSignal.timeout(MAX_JOB_MS);
    try {
      this.threads ??= this.start();
      return (await this.threads.run(job, { signal: AbortSignal.any([signal, timeout]) })) as WorkerResult<N>;
    } catch (error) {
      const isOutOfMemory = (error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY';
      if (!isOutOfMemory && !timeout.aborted) throw error;
      throw new Refusal(
        'too_large',
        `Masking this request takes too ${isOutOfMemory ? 'much memory' : 'long'}. Send less.`,
      );
    }
  }

  private start(): Piscina {
    const workerData: WorkerData = { sealKeys: this.sealer.keys.map((key) => key.export()) };
    const threads = new Piscina({
      filename: new URL('./worker.js', import.meta.url).href,
      workerData,
      minThreads: 0,
      maxThreads: THREADS,
      idleTimeout: IDLE_MS,
      resourceLimits: { maxOldGenerationSizeMb: THREAD_HEAP_MIB },
    });
    return threads.on('error', (err: unknown) => this.logger.error({ err }, 'A masking thread failed'));
  }
}
