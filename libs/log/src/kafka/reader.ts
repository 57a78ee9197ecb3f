import { once, setMaxListeners } from 'node:events';
import { LogUnfit } from '../port.js';
import { pause } from '../retry.js';
import { LEADER_CHECK_MS, leaderOf, nameOf, type Cluster } from './cluster.js';
import { reasonOf, TopicMissing } from './errors.js';
import { Fetcher, replaced, type Cursor, type Fetched } from './fetcher.js';
import { Connection } from './connection.js';
import type { Address } from './options.js';

/** How long the brokers must deny that a topic exists before a reader believes them. */
const MISSING_FOR_MS = 5000;
/** A reader warns after this many failures in a row. A leader that has only moved is found in fewer. */
const QUIET_FAILURES = 3;

interface FetchSubscription {
  from: readonly number[];
  onFetched: (fetched: Fetched) => void | Promise<void>;
  isCompacted: boolean;
}

/**
 * Reads every partition of a topic straight from its leader, with one long poll for each leader, so that a quiet or
 * dead broker never delays the others. There is no consumer group: the position lives here alone.
 */
export class TopicReader {
  private readonly ending = new AbortController();
  private readonly ended = this.ending.signal;
  private readonly connections = new Set<Connection>();
  private failure?: { error: unknown };
  private handling = Promise.resolve();

  constructor(
    private readonly cluster: Cluster,
    private readonly topic: string,
    private readonly subscription: FetchSubscription,
  ) {
    setMaxListeners(0, this.ended);
  }

  /** Settles once the handler has returned for the last time: resolves if `stopped`, and rejects on a failure. */
  async run(partitions: number, stopped: AbortSignal): Promise<void> {
    this.cluster.closed.throwIfAborted();
    const ended = once(this.ended, 'abort');
    stopped.addEventListener('abort', () => this.end());
    const { from } = this.subscription;
    void this.readPartitions(
      Array.from({ length: partitions }, (_, partition) => ({ partition, next: from[partition] ?? 0 })),
    );
    await ended;
    await this.handling;
    if (this.failure) throw this.failure.error;
  }

  private end(failure?: { error: unknown }): void {
    this.failure ??= failure;
    this.ending.abort();
    for (const connection of this.connections) connection.close();
  }

  /** Reads partitions over one connection while they share a leader, and splits them up when they do not. */
  private async readPartitions(cursors: Cursor[]): Promise<void> {
    let failures = 0;
    let existedAt = performance.now();
    while (!this.ended.aborted) {
      try {
        const state = await this.cluster.describe(this.topic);
        const groups = groupByLeader(cursors, state.leaders);
        if (groups.length > 1) {
          for (const group of groups) void this.readPartitions(group);
          return;
        }
        const leader = leaderOf(state, this.topic, Math.max(...cursors.map(({ partition }) => partition)));
        await this.poll(leader, cursors, () => (failures = 0));
      } catch (error) {
        if (!(error instanceof TopicMissing)) existedAt = performance.now();
        const fatal = this.fatalErrorOf(error, performance.now() - existedAt);
        if (fatal) this.end({ error: fatal });
        else if (++failures === QUIET_FAILURES) this.warn(error);
        await pause(failures, this.ended);
      }
    }
  }

  private async poll(leader: Address, cursors: Cursor[], onAnswer: () => void): Promise<void> {
    const connection = new Connection(leader, this.cluster.security);
    this.connections.add(connection);
    const check = setInterval(() => void this.closeIfDeposed(connection, leader, cursors), LEADER_CHECK_MS);
    try {
      const fetcher = new Fetcher(connection, this.topic, cursors, this.subscription.isCompacted);
      while (!this.ended.aborted) {
        const batches = await fetcher.poll();
        onAnswer();
        for (const batch of batches) await this.deliver(batch);
      }
    } finally {
      clearInterval(check);
      connection.close();
      this.connections.delete(connection);
    }
  }

  /** A leader that is cut off from its cluster never hears that it was replaced, and answers "nothing new" for ever. */
  private async closeIfDeposed(connection: Connection, leader: Address, cursors: Cursor[]): Promise<void> {
    const state = await this.cluster.describe(this.topic).catch(() => undefined);
    const moved = cursors.some(({ partition }) => nameOf(state?.leaders[partition] ?? leader) !== nameOf(leader));
    if (moved) connection.close('it is no longer the leader');
  }

  private deliver(batch: Fetched): Promise<void> {
    return (this.handling = this.handling
      .then(() => (this.ended.aborted ? undefined : this.subscription.onFetched(batch)))
      .catch((error: unknown) => this.end({ error })));
  }

  /** The reason to stop for good, if this is more than an outage. */
  private fatalErrorOf(error: unknown, missingMs: number): LogUnfit | undefined {
    if (error instanceof LogUnfit) return error;
    if (missingMs > MISSING_FOR_MS) return replaced(this.topic, 'it, or one of its partitions, is gone');
    if (!(error instanceof Error && error.name === 'KafkaJSNotImplemented')) return undefined;
    return new LogUnfit(
      `The topic ${this.topic} holds records that Skillog cannot unpack (${error.message}). ` +
        'Load a backup under a new topic prefix, and keep compression.type=uncompressed.',
    );
  }

  private warn(error: unknown): void {
    if (this.ended.aborted) return;
    this.cluster.options.logger.warn(`Cannot read ${this.topic} for now, and will keep trying. ${reasonOf(error)}`);
  }
}

function groupByLeader(cursors: Cursor[], leaders: (Address | undefined)[]): Cursor[][] {
  const groups = new Map<string | undefined, Cursor[]>();
  for (const cursor of cursors) {
    const leader = leaders[cursor.partition];
    const name = leader && nameOf(leader);
    groups.set(name, [...(groups.get(name) ?? []), cursor]);
  }
  return [...groups.values()];
}
