import { setMaxListeners } from 'node:events';
import { LogUnfit } from '../port.js';
import { firstAgreed } from './quorum.js';
import { TopicMissing } from './errors.js';
import type { Broker, Metadata, Security } from './kafkajs.js';
import { Connection } from './connection.js';
import { parseAddress, type Address, type KafkaOptions } from './options.js';
import { saslOf } from './sasl.js';

/** The deadline of a request that a broker answers from memory, connecting included. */
export const QUERY_TIMEOUT_MS = 2000;

/** How often a leader that is in use is looked up again. One that is cut off never says that it was replaced. */
export const LEADER_CHECK_MS = 2000;

/** This many brokers are asked for the leaders, which is enough to outvote one that is cut off. */
const VOTERS = 3;

const UNKNOWN_TOPIC = 3;
const TOPIC_AUTHORIZATION_FAILED = 29;

export interface TopicState {
  /** By partition number; undefined while a partition has no leader. */
  leaders: (Address | undefined)[];
  replicas: number;
}

export const nameOf = ({ host, port }: Address) => `${host}:${port}`;

/** Knows the brokers and the leader of each partition, and keeps connections. Retrying is up to the caller. */
export class Cluster {
  private readonly closing = new AbortController();
  readonly closed: AbortSignal = this.closing.signal;
  readonly security: Security;
  private readonly seeds: Address[];
  private brokers: Address[] = [];
  private readonly turns = { seeds: 0, brokers: 0 };
  private readonly connections = new Map<string, Connection>();
  private readonly known = new Map<string, { state: Promise<TopicState>; checkedAt: number }>();

  constructor(readonly options: KafkaOptions) {
    this.seeds = options.brokers.map(parseAddress);
    this.security = { tls: options.tls, sasl: saslOf(options, this.closed) };
    setMaxListeners(0, this.closed);
  }

  /** Each `channel` has its own connection, so a request waits only for earlier ones of its channel. */
  async ask<T>(address: Address, channel: string, timeoutMs: number, send: (broker: Broker) => Promise<T>): Promise<T> {
    this.closed.throwIfAborted();
    const key = `${nameOf(address)} ${channel}`;
    let connection = this.connections.get(key);
    if (!connection || connection.closed)
      this.connections.set(key, (connection = new Connection(address, this.security)));
    return connection.request(timeoutMs, send);
  }

  /** Asks the last known leader. After a failure, the next call looks the leader up again. */
  async askLeader<T>(
    { topic, partition }: { topic: string; partition: number },
    channel: string,
    timeoutMs: number,
    send: (broker: Broker) => Promise<T>,
  ): Promise<T> {
    try {
      return await this.ask(leaderOf(await this.lastKnown(topic), topic, partition), channel, timeoutMs, send);
    } catch (error) {
      this.known.delete(topic);
      throw error;
    }
  }

  /** The metadata that the brokers agree on. The seeds, which are the configured addresses, only find them. */
  async metadata(topic: string): Promise<Metadata> {
    const metadata = await this.vote(topic).catch(async () => {
      const seed = this.seeds[this.turns.seeds++ % this.seeds.length];
      if (!seed) throw new LogUnfit('No Kafka broker was given. Name at least one, as host:port.');
      this.brokers = (await this.metadataAt(seed, topic)).brokers;
      return this.vote(topic);
    });
    this.brokers = metadata.brokers;
    return metadata;
  }

  async describe(topic: string): Promise<TopicState> {
    const { brokers, topicMetadata } = await this.metadata(topic);
    const code = topicMetadata[0]?.topicErrorCode;
    if (code === UNKNOWN_TOPIC) throw new TopicMissing(`The topic ${topic} does not exist.`);
    if (code === TOPIC_AUTHORIZATION_FAILED) throw forbidden(topic);
    const partitions = topicMetadata[0]?.partitionMetadata.toSorted((a, b) => a.partitionId - b.partitionId);
    if (!partitions?.length) throw new Error(`Kafka did not describe ${topic} (error code ${String(code)}).`);
    const state = {
      leaders: partitions.map(({ leader }) => brokers.find(({ nodeId }) => nodeId === leader)),
      replicas: Math.min(...partitions.map(({ replicas }) => replicas.length)),
    };
    this.known.set(topic, { state: Promise.resolve(state), checkedAt: performance.now() });
    return state;
  }

  close(): void {
    this.closing.abort(new Error('The log is closed.'));
    for (const connection of this.connections.values()) connection.close('the log is closed');
  }

  /** The cached leaders. An old entry is renewed in the background, and is dropped if that fails. */
  private lastKnown(topic: string): Promise<TopicState> {
    const now = performance.now();
    const known = this.known.get(topic) ?? { state: this.describe(topic), checkedAt: now };
    this.known.set(topic, known);
    if (now - known.checkedAt > LEADER_CHECK_MS) {
      known.checkedAt = now;
      this.describe(topic).catch(() => this.known.delete(topic));
    }
    return known.state;
  }

  private async vote(topic: string): Promise<Metadata> {
    const { brokers } = this;
    if (brokers.length === 0) throw new Error('The cluster has no broker yet.');
    const first = this.turns.brokers++ % brokers.length;
    const voters = [...brokers.slice(first), ...brokers.slice(0, first)].slice(0, VOTERS);
    return firstAgreed(
      voters.map((address) => this.metadataAt(address, topic)),
      leadersIn,
    );
  }

  private metadataAt(address: Address, topic: string): Promise<Metadata> {
    return this.ask(address, 'metadata', QUERY_TIMEOUT_MS, (broker) => broker.metadata([topic]));
  }
}

const leadersIn = ({ topicMetadata }: Metadata) =>
  String(topicMetadata[0]?.partitionMetadata.map(({ partitionId, leader }) => `${partitionId}:${leader}`).sort());

export function leaderOf({ leaders }: TopicState, topic: string, partition: number): Address {
  if (partition >= leaders.length) throw new TopicMissing(`The topic ${topic} has no partition ${partition}.`);
  const leader = leaders[partition];
  if (!leader) throw new Error(`Partition ${partition} of ${topic} has no leader.`);
  return leader;
}

export function forbidden(topic: string): Error {
  const message = `Kafka denies access to ${topic}. Allow this user Create, Describe, DescribeConfigs, Read and Write.`;
  return Object.assign(new Error(message), { retriable: false });
}
