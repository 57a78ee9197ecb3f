import { setTimeout as sleep } from 'node:timers/promises';
import { Catch, Controller, Inject, type RpcExceptionFilter, type Type, UseFilters } from '@nestjs/common';
import { type CustomTransportStrategy, EventPattern, Server } from '@nestjs/microservices';
import { lastValueFrom, type Observable, throwError } from 'rxjs';
import type { Batch } from '#log';
import type { Role, Telemetry } from '#telemetry';
import { Barrier } from './barrier.js';
import type { Projection } from './projection.js';
import { type Environment, RunningProjection } from './running-projection.js';
import { SharedReader } from './shared-reader.js';

/** How often an idle runner looks whether a checkpoint is due. */
const TICK_MS = 500;

/** A stop waits this long for a batch, such as one that cannot be sent. Its projection is then not saved. */
const LAST_BATCH_MS = 2000;

export interface RunnerOptions extends Environment {
  telemetry: Telemetry;
  /** Whether to ignore the checkpoints at this start. */
  replay: boolean;
  /** Hears when a projection cannot go on. The server should then stop. */
  onFailure: (error: unknown) => void;
}

/**
 * Runs a server's projections: it restores each from its checkpoint, reads its topic from there,
 * moves its role's barrier, and writes new checkpoints.
 *
 * It is a Nest transport. Nest's own Kafka transport would not do: it delivers records one by one
 * from a committed offset, and drops those that it cannot parse.
 */
export class ProjectionRunner extends Server implements CustomTransportStrategy {
  private readonly projections = new Map<string, Projection>();
  private readonly readers = new Map<string, SharedReader>();
  private readonly running = new Map<Projection, { member: RunningProjection; reader: SharedReader }>();
  private readonly barriers = new Map<Role, Barrier>();
  private readonly stopping = new AbortController();
  private readonly replays;
  private timer: NodeJS.Timeout | undefined;
  private restarting: Promise<void> | undefined;
  private closing: Promise<void> | undefined;

  constructor(readonly options: RunnerOptions) {
    super();
    const help = 'Projections built from the start of their topic';
    this.replays = options.telemetry.counter('replays', help, ['projection']);
  }

  /** Resolves once every role has caught up with the journal. */
  async whenReady(): Promise<void> {
    await Promise.all([...this.barriers.values()].map(({ ready }) => ready));
  }

  /** How long the slowest role has failed to catch up with the journal, or 0. */
  get stalenessMs(): number {
    return Math.max(0, ...[...this.barriers.values()].map(({ worstStalenessMs }) => worstStalenessMs));
  }

  /** The barrier at which a role's requests wait for its projections. */
  barrierOf(role: Role): Barrier {
    const known = this.barriers.get(role);
    if (known) return known;
    const { journal, telemetry } = this.options;
    const barrier = new Barrier(journal.log);
    this.barriers.set(role, barrier);
    telemetry.gauge('lag_records', 'Journal records not yet applied', role, () => barrier.lag);
    const staleness = () => barrier.worstStalenessMs / 1000;
    telemetry.gauge('staleness_seconds', 'While the barrier fails, the time since it passed', role, staleness);
    return barrier;
  }

  /**
   * Builds a projection again while the server runs, and its role's requests wait at the barrier.
   * Returns false, and does nothing, if the role's reader is starting or stopping.
   */
  replay(projection: Projection): boolean {
    const { member, reader } = this.running.get(projection) ?? {};
    if (!member || !reader?.isRunning) return false;
    for (let i = 0; i < this.options.journal.log.partitions; i++) member.barrier?.advance(i, 0);
    this.restarting = reader
      .stop()
      .then(() => {
        this.reset(member);
        if (!this.stopping.signal.aborted) reader.start();
      })
      .catch(this.fail);
    return true;
  }

  /** False while the projection lacks records that others of its reader have, as during `replay`. */
  isInStep(projection: Projection): boolean {
    const { member, reader } = this.running.get(projection) ?? {};
    return member !== undefined && reader?.isRunning === true && !reader.isBehind(member);
  }

  /** Deletes every checkpoint and stops the server, for when the journal itself is in doubt. */
  abandon(error: Error): void {
    for (const member of this.members) member.discardCheckpoint().catch(this.options.onFailure);
    this.options.onFailure(error);
  }

  /** Called by the controller that receives the projection's records under this pattern. */
  register(pattern: string, projection: Projection): void {
    this.projections.set(pattern, projection);
  }

  listen(callback: () => void): void {
    for (const [pattern, handler] of this.getHandlers()) {
      const projection = this.projections.get(pattern);
      if (!projection) throw new Error(`No projection handles ${pattern}.`);
      // A Nest handler reports its failure through the Observable that it resolves to.
      const handle = async (batch: Batch): Promise<unknown> =>
        lastValueFrom(this.transformToObservable(await handler(batch)), { defaultValue: undefined });
      const member = new RunningProjection(
        projection,
        handle,
        projection.role && this.barrierOf(projection.role),
        this.options,
      );
      const reader = this.readerFor(projection);
      reader.members.push(member);
      this.running.set(projection, { member, reader });
    }
    for (const reader of this.readers.values()) this.start(reader).catch(this.fail);
    this.timer = setInterval(() => this.members.forEach((member) => member.saveIfDue()), TICK_MS);
    callback();
  }

  /** Stops reading, and writes the last checkpoints. The log must still be open. */
  close(): Promise<void> {
    return (this.closing ??= this.stop());
  }

  on(): never {
    throw new Error('The projection runner has no connection events.');
  }

  unwrap(): never {
    throw new Error('The projection runner has no client to expose.');
  }

  private get members(): RunningProjection[] {
    return Array.from(this.running.values(), ({ member }) => member);
  }

  /**
   * On Kafka each role has its own reader, so that a projector which cannot send holds up no other
   * role. Nothing waits on the embedded log, so there all roles share the cost of reading and parsing.
   */
  private readerFor({ name, topic, role }: Projection): SharedReader {
    const { log } = this.options.journal;
    const key = log.journalFile ? topic : (role ?? name);
    const reader = this.readers.get(key) ?? new SharedReader(log, topic, this.fail);
    this.readers.set(key, reader);
    return reader;
  }

  private async start(reader: SharedReader): Promise<void> {
    const { signal } = this.stopping;
    await Promise.all(
      reader.members.map(async (member) => {
        if (!(await member.resume(this.options.replay, signal))) this.reset(member);
      }),
    );
    signal.throwIfAborted();
    reader.start();
    for (const barrier of reader.barriers) barrier.start();
  }

  private reset(member: RunningProjection): void {
    if (member.keepsCheckpoint) this.replays.inc({ projection: member.projection.name });
    member.reset();
  }

  private readonly fail = (error: unknown): void => {
    if (!this.stopping.signal.aborted) this.options.onFailure(error);
  };

  private async stop(): Promise<void> {
    this.stopping.abort();
    clearInterval(this.timer);
    for (const barrier of this.barriers.values()) barrier.stop();
    const stopped = Promise.all([this.restarting, ...Array.from(this.readers.values(), (reader) => reader.stop())]);
    await Promise.race([stopped, sleep(LAST_BATCH_MS, undefined, { ref: false })]);
    await Promise.all(this.members.map((member) => member.stop()));
  }
}

/** Nest would replace a handler's error with "Internal server error", and its remedy would be lost. */
@Catch()
class KeepError implements RpcExceptionFilter {
  catch(error: unknown): Observable<never> {
    return throwError(() => error);
  }
}

/**
 * The Nest controllers that deliver records to these projections. List them under `controllers` of
 * the module that provides the projections.
 */
export function projectionControllers(...types: Type<Projection>[]): Type[] {
  return types.map((type) => {
    @Controller()
    class ProjectionController {
      constructor(
        @Inject(type) private readonly projection: Projection,
        runner: ProjectionRunner,
      ) {
        runner.register(type.name, projection);
      }

      // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-arguments -- it picks the overload without typed events
      @EventPattern<string>(type.name)
      @UseFilters(new KeepError())
      onBatch(batch: Batch): void | Promise<void> {
        return this.projection.apply(batch);
      }
    }
    return ProjectionController;
  });
}
