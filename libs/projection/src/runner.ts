import { Catch, Controller, Inject, type RpcExceptionFilter, type Type, UseFilters } from '@nestjs/common';
import { type CustomTransportStrategy, EventPattern, Server } from '@nestjs/microservices';
import { lastValueFrom, type Observable, throwError } from 'rxjs';
import type { Batch, Reader } from '#log';
import type { Role, Telemetry } from '#telemetry';
import { Barrier } from './barrier.js';
import type { Projection } from './projection.js';
import { type Environment, RunningProjection } from './running-projection.js';

/** How often an idle runner looks whether a checkpoint is due. */
const TICK_MS = 500;

export interface RunnerOptions extends Environment {
  telemetry: Telemetry;
  /** Whether to ignore the checkpoints at this start. */
  replay: boolean;
  /** Hears when a projection cannot go on. The server should then stop. */
  onFailure: (error: unknown) => void;
}

/** Projections that share a reader. They get each batch one after the other, in this order. */
interface Group {
  topic: Projection['topic'];
  members: RunningProjection[];
  barrier: Barrier | undefined;
  /** Undefined while the members are being restored or reset. */
  reader?: Reader;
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
  private readonly groups = new Map<string, Group>();
  private readonly barriers = new Map<Role, Barrier>();
  private readonly stopping = new AbortController();
  private readonly partitions: number[];
  private readonly replays;
  private timer: NodeJS.Timeout | undefined;
  private restarting: Promise<void> | undefined;
  private closing: Promise<void> | undefined;

  constructor(readonly options: RunnerOptions) {
    super();
    this.partitions = Array.from({ length: options.journal.log.partitions }, (_, partition) => partition);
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
  replay({ name, role }: Projection): boolean {
    const group = this.groups.get(role ?? name);
    const member = group?.members.find(({ projection }) => projection.name === name);
    if (!group?.reader || !member || this.stopping.signal.aborted) return false;
    const stopped = group.reader.stop();
    group.reader = undefined;
    for (const partition of this.partitions) group.barrier?.advance(partition, 0);
    this.restarting = stopped
      .then(() => {
        this.reset(member);
        this.read(group);
      })
      .catch((error: unknown) => this.fail(error));
    return true;
  }

  /** False while the projection lacks records that another of its role has, as during `replay`. */
  isInStep({ name, role }: Projection): boolean {
    const { members = [], reader } = this.groups.get(role ?? name) ?? {};
    const own = members.find(({ projection }) => projection.name === name);
    const isAhead = (other: RunningProjection) => this.partitions.some((i) => other.offset(i) > (own?.offset(i) ?? 0));
    return reader !== undefined && !members.some(isAhead);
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
      const handle = async (batch: Batch) =>
        lastValueFrom(this.transformToObservable(await handler(batch)), { defaultValue: undefined });
      const { name, topic, role } = projection;
      const group = this.groups.get(role ?? name) ?? { topic, members: [], barrier: role && this.barrierOf(role) };
      group.members.push(new RunningProjection(projection, handle, this.options));
      this.groups.set(role ?? name, group);
    }
    for (const group of this.groups.values()) this.start(group).catch((error: unknown) => this.fail(error));
    this.timer = setInterval(() => this.groups.forEach(saveIfDue), TICK_MS);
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
    return [...this.groups.values()].flatMap(({ members }) => members);
  }

  private async start(group: Group): Promise<void> {
    const { signal } = this.stopping;
    await Promise.all(
      group.members.map(async (member) => {
        if (this.options.replay || !(await member.resume(signal))) this.reset(member);
      }),
    );
    this.read(group);
    group.barrier?.start();
  }

  private reset(member: RunningProjection): void {
    if (member.keepsCheckpoint) this.replays.inc({ projection: member.projection.name });
    member.reset();
  }

  /** Starts the group's reader at the first record that any member lacks. */
  private read(group: Group): void {
    this.stopping.signal.throwIfAborted();
    const { topic, members, barrier } = group;
    const advance = (partition: number) => {
      const offsets = members.map((each) => each.projection.journalOffset?.(partition) ?? each.offset(partition));
      if (group.reader) barrier?.advance(partition, Math.min(...offsets));
    };
    group.reader = this.options.journal.log.read(topic, {
      from: this.partitions.map((partition) => Math.min(...members.map((each) => each.offset(partition)))),
      async onBatch(batch) {
        for (const member of members) await member.apply(batch);
        advance(batch.partition);
        saveIfDue(group);
      },
      onFailure: (error) => this.fail(error),
    });
    this.partitions.forEach(advance);
  }

  private fail(error: unknown): void {
    if (!this.stopping.signal.aborted) this.options.onFailure(error);
  }

  private async stop(): Promise<void> {
    this.stopping.abort();
    clearInterval(this.timer);
    for (const barrier of this.barriers.values()) barrier.stop();
    await this.restarting;
    await Promise.all([...this.groups.values()].map(async ({ reader }) => reader?.stop()));
    await Promise.all(this.members.map((member) => member.stop()));
  }
}

function saveIfDue({ members, barrier }: Group): void {
  for (const member of members) member.saveIfDue(barrier?.isReady === false);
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
