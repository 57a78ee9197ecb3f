/*
 * Everything that Skillog takes from KafkaJS: its `Broker`, which encodes requests, negotiates versions and
 * authenticates. The consumer is left out because it can only read through a group, rewinds at every rejoin and resets
 * an offset that is out of range; the producer, because a send that spans brokers can lose records and still resolve.
 * These modules are not KafkaJS's public interface, which is why package.json pins its exact version.
 */
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import type { ISocketFactory, ITopicConfig, Logger, Mechanism } from 'kafkajs';
import type { EncodedRecord } from '../encode.js';
import type { Address, KafkaOptions, PasswordLogin } from './options.js';

export interface Security {
  tls: KafkaOptions['tls'];
  sasl: PasswordLogin | Mechanism | undefined;
}

export interface Metadata {
  brokers: (Address & { nodeId: number })[];
  controllerId: number;
  topicMetadata: {
    topicErrorCode: number;
    partitionMetadata: { partitionId: number; leader: number; replicas: number[] }[];
  }[];
}

export interface Message {
  offset: string;
  timestamp: string;
  key: Buffer | null;
  value: Buffer | null;
  isControlRecord: boolean;
}

type ByTopic<Partition> = { topic: string; partitions: ({ partition: number } & Partition)[] }[];
interface Responses<Partition> {
  responses: { partitions: ({ partition: number } & Partition)[] }[];
}

export interface Broker {
  connect(): Promise<void>;
  /** Errors of a topic or a partition are left in the answer, not thrown. */
  metadata(topics: string[]): Promise<Metadata>;
  produce(request: { acks: -1; timeout: number; topicData: ByTopic<{ messages: EncodedRecord[] }> }): Promise<unknown>;
  fetch(request: {
    isolationLevel: number;
    maxWaitTime: number;
    maxBytes: number;
    topics: ByTopic<{ fetchOffset: number; maxBytes: number }>;
  }): Promise<Responses<{ messages: Message[]; highWatermark: string }>>;
  listOffsets(request: {
    isolationLevel: number;
    topics: ByTopic<{ timestamp: number }>;
  }): Promise<Responses<{ offset: string }>>;
  /** A topic's error is left in the answer too. */
  createTopics(request: {
    topics: ITopicConfig[];
    timeout: number;
  }): Promise<{ topicErrors: { errorCode: number; errorMessage?: string | null }[] }>;
  describeConfigs(request: {
    resources: { type: number; name: string }[];
  }): Promise<{ resources: { configEntries: { configName: string; configValue: string }[] }[] }>;
}

/** Skillog writes no transactions, and one that another producer leaves open must not hide what follows it. */
export const READ_UNCOMMITTED = 0;

interface Exchange {
  request: { apiName: string };
  response: object;
}

interface Pool {
  pool: {
    requestQueue: { pending: unknown[]; scheduleCheckPendingRequests: () => void };
    sessionLifetime: { toNumber(): number };
  }[];
  getConnection(): Promise<{ send(exchange: Exchange): Promise<unknown> }>;
  send(exchange: Exchange): Promise<unknown>;
}

interface Modules {
  broker: new (options: object) => Broker;
  'network/connectionPool': new (options: object) => Pool;
  'network/socketFactory': () => ISocketFactory;
  'protocol/error': { createErrorFromCode(code: number): Error };
  loggers: { createLogger(options: object): Logger };
}

const require = createRequire(import.meta.url);

/** Loads on first use, so that an embedded server never pays for KafkaJS. */
const load = <Name extends keyof Modules>(name: Name) => require(`kafkajs/src/${name}`) as Modules[Name];

/** The error that KafkaJS would throw for one of the protocol's error codes. */
export const errorOfCode = (code: number): Error => load('protocol/error').createErrorFromCode(code);

/**
 * The requests whose answers are returned with their errors in them. Otherwise one partition without a leader would hide
 * the leaders of all others, and a broker's reason for refusing a topic would be dropped.
 */
const UNCHECKED_REQUESTS = new Set(['Metadata', 'CreateTopics']);

/** KafkaJS's own time-out is longer than any of Skillog's, so that it never fires first. */
const CONNECT_TIMEOUT_MS = 60_000;

const LOGIN_LEAD_MS = 10_000;
/** A broker refuses a second login on one connection within a second. */
const LOGIN_GAP_MS = 1500;

/** How long before the end of a session to log in again. It is negative for a session that is too short to renew. */
const loginLeadOf = (sessionMs: number) => Math.min(LOGIN_LEAD_MS, Math.floor(sessionMs / 2), sessionMs - LOGIN_GAP_MS);

/** A broker on one socket, without retries or deadlines. `dial` wraps the opening of that socket. */
export function createBroker(address: Address, { tls, sasl }: Security, dial: (open: () => Socket) => Socket): Broker {
  const logger = load('loggers').createLogger({ level: 0, logCreator: () => () => undefined });
  const openSocket = load('network/socketFactory')();
  const socketFactory: ISocketFactory = (target) => dial(() => openSocket(target));
  const pool = new (load('network/connectionPool'))({
    ...address,
    ssl: tls === true ? {} : tls,
    // KafkaJS writes into this object.
    sasl: sasl && { ...sasl },
    clientId: 'skillog',
    connectionTimeout: CONNECT_TIMEOUT_MS,
    // Its own check would wake the process ten times a second for each socket.
    enforceRequestTimeout: false,
    socketFactory,
    logger,
  });

  // As shipped, the queue re-arms a 1 ms timer for ever, even when it is empty.
  for (const { requestQueue: queue } of pool.pool) {
    const schedule = queue.scheduleCheckPendingRequests.bind(queue);
    queue.scheduleCheckPendingRequests = () => {
      if (queue.pending.length > 0) schedule();
    };
  }

  // As shipped, the lead is fixed, so a token with under ten seconds left causes a login before every request.
  for (const connection of pool.pool) {
    const get = () => loginLeadOf(connection.sessionLifetime.toNumber());
    Object.defineProperty(connection, 'reauthenticationThreshold', { get });
  }

  // As shipped, fetches take a second socket.
  pool.send = async (exchange) => {
    const lenient = { ...exchange, response: { ...exchange.response, parse: (decoded: unknown) => decoded } };
    return (await pool.getConnection()).send(UNCHECKED_REQUESTS.has(exchange.request.apiName) ? lenient : exchange);
  };

  return new (load('broker'))({ connectionPool: pool, logger, allowAutoTopicCreation: false });
}
