import { setMaxListeners } from 'node:events';
import { LogUnfit } from '../port.js';
import { TopicMissing } from './errors.js';
import type { Broker, Metadata } from './kafkajs.js';
import { Link } from './link.js';
import { parseAddress, type Address, type KafkaOptions } from './options.js';

/** The deadline of a request that a broker answers from memory, connecting included. */
export const QUERY_TIMEOUT_MS = 2000;

const UNKNOWN_TOPIC = 3;
const TOPIC_AUTHORIZATION_FAILED = 29;

export interface TopicState {
  /** By partition number; undefined while a partition has no leader. */
  leaders: (Address | undefined)[];
  replicas: number;
}

export const nameOf = ({ host, port }: Address) => `${host}:${port}`;

/** Knows the brokers and who leads what, and keeps connections to them. It makes one attempt at everything. */
export class Cluster {
  private readonly closing = new AbortController();
  readonly closed: AbortSignal = this.closing.signal;
  private readonly seeds: Address[];
  private discovered: Address[] = [];
  private turn = 0;
  private readonly links = new Map<string, Link>();
  private readonly known = new Map<string, Promise<TopicState>>();

  constructor(readonly options: KafkaOptions) {
    this.seeds = options.brokers.map(parseAddress);
    setMaxListeners(0, this.closed);
  }

  /** Requests wait for earlier ones in the same `lane`, and for no others. */
  async ask<T>(address: Address, lane: string, timeoutMs: number, send: (broker: Broker) => Promise<T>): Promise<T> {
    this.closed.throwIfAborted();
    const key = `${nameOf(address)} ${lane}`;
    let link = this.links.get(key);
    if (!link || link.closed) this.links.set(key, (link = new Link(address, this.options)));
    return link.request(timeoutMs, send);
  }

  /** Asks the last known leader. After a failure, the next call looks the leader up again. */
  async askLeader<T>(
    { topic, partition }: { topic: string; partition: number },
    lane: string,
    timeoutMs: number,
    send: (broker: Broker) => Promise<T>,
  ): Promise<T> {
    const state = this.known.get(topic) ?? this.describe(topic);
    this.known.set(topic, state);
    try {
      return await this.ask(leaderOf(await state, topic, partition), lane, timeoutMs, send);
    } catch (error) {
      this.known.delete(topic);
      throw error;
    }
  }

  /** Asks each broker in turn, so that neither a dead one nor one with old news is asked for ever. */
  async metadata(topic: string): Promise<Metadata> {
    const candidates = [...this.seeds, ...this.discovered];
    const address = candidates[this.turn++ % candidates.length];
    if (!address) throw new LogUnfit('No Kafka broker was given. Name at least one, as host:port.');
    const metadata = await this.ask(address, 'metadata', QUERY_TIMEOUT_MS, (broker) => broker.metadata([topic]));
    this.discovered = metadata.brokers.filter((broker) => !this.seeds.some((seed) => nameOf(seed) === nameOf(broker)));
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
    this.known.set(topic, Promise.resolve(state));
    return state;
  }

  close(): void {
    this.closing.abort(new Error('The log is closed.'));
    for (const link of this.links.values()) link.close('the log is closed');
  }
}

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
