import { encode } from '../encode.js';
import {
  type Batch,
  LogUnfit,
  type Log,
  type NewRecord,
  type Reader,
  type ReadOnlyLog,
  type Subscription,
  type Topic,
} from '../port.js';
import { Readers } from '../readers.js';
import { isFinal, OPEN_TIMEOUT_MS, retry } from '../retry.js';
import { append } from './append.js';
import { Cluster } from './cluster.js';
import { asSentence, isBrokerError, reasonOf } from './errors.js';
import { type Fetched, fetchRecord } from './fetcher.js';
import { coalesce, queryOffset } from './offsets.js';
import { checkPrefix, type KafkaOptions } from './options.js';
import { TopicReader } from './reader.js';
import { KafkaSideLog } from './side-log.js';
import { findJournal, prepareTopics, topicName } from './topics.js';

/** A start warns after this many failed attempts. A new topic that is slow to appear needs fewer. */
const OPEN_WARNING_FAILURES = 10;
const QUERY_RETRY_MS = 2500;

/** Connects, creates the topics that are missing, and throws `LogUnfit` if those that exist could lose data. */
export const openKafkaLog = (options: KafkaOptions): Promise<Log> => connect(options, prepareTopics);

/** Connects to a journal that exists, and creates nothing. Unsafe settings pass: they are a reason to take a backup. */
export const readKafkaLog = (options: KafkaOptions): Promise<ReadOnlyLog> => connect(options, findJournal);

async function connect(options: KafkaOptions, countPartitions: (cluster: Cluster) => Promise<number>): Promise<Log> {
  checkPrefix(options.topicPrefix);
  const cluster = new Cluster(options);
  const { openTimeoutMs = OPEN_TIMEOUT_MS } = options;
  const where = `Kafka at ${options.brokers.join(', ')}`;
  try {
    const partitions = await retry(openTimeoutMs, cluster.closed, (failures) => {
      if (failures === OPEN_WARNING_FAILURES) options.logger.warn(`Waiting for ${where}.`);
      return countPartitions(cluster);
    });
    return new KafkaLog(cluster, partitions);
  } catch (error) {
    cluster.close();
    if (error instanceof LogUnfit) throw error;
    throw new Error(`Cannot use ${where}. ${asSentence(reasonOf(error))}${adviceOn(error, openTimeoutMs)}`, {
      cause: error,
    });
  }
}

function adviceOn(error: unknown, timeoutMs: number): string {
  const isSasl = error instanceof Error && error.name === 'KafkaJSSASLAuthenticationError';
  if (isSasl || isBrokerError(error, 'UNSUPPORTED_SASL_MECHANISM', 'ILLEGAL_SASL_STATE')) {
    return ' Check the SASL mechanism, user name and password.';
  }
  if (isFinal(error)) return '';
  return (
    ` Gave up after ${timeoutMs / 1000} s. Check that the brokers are running, that their advertised ` +
    'listeners can be reached from here, and that the TLS and SASL settings match theirs.'
  );
}

function batchOf({ partition, offset, end, messages }: Fetched): Batch {
  const values = Array<string | null>(end - offset).fill(null);
  for (const message of messages) {
    if (!message.isControlRecord) values[Number(message.offset) - offset] = message.value?.toString() ?? null;
  }
  return { partition, offset, values };
}

class KafkaLog implements Log {
  readonly side: KafkaSideLog;
  private readonly readers = new Readers();
  private readonly endQueries = new Map<string, () => Promise<number>>();

  constructor(
    private readonly cluster: Cluster,
    readonly partitions: number,
  ) {
    this.side = new KafkaSideLog(cluster, this.readers);
  }

  async append(topic: Topic, partition: number, records: readonly NewRecord[]): Promise<void> {
    this.check(partition);
    await append(this.cluster, topicName(this.cluster, topic), partition, encode(topic, records));
  }

  read(topic: Topic, { from, onBatch, onFailure }: Subscription): Reader {
    const subscription = { from, onFetched: (fetched: Fetched) => onBatch(batchOf(fetched)), isCompacted: false };
    const reader = new TopicReader(this.cluster, topicName(this.cluster, topic), subscription);
    return this.readers.start((stopped) => reader.run(this.partitions, stopped), onFailure);
  }

  async recordAt(partition: number, offset: number): Promise<string | null> {
    this.check(partition);
    const name = topicName(this.cluster, 'journal');
    return retry(QUERY_RETRY_MS, this.cluster.closed, () => fetchRecord(this.cluster, name, partition, offset));
  }

  async endOffset(topic: Topic, partition: number): Promise<number> {
    this.check(partition);
    const name = topicName(this.cluster, topic);
    const key = `${topic} ${partition}`;
    const query = this.endQueries.get(key) ?? coalesce(() => queryOffset(this.cluster, name, partition, 'end'));
    this.endQueries.set(key, query);
    // Attempts are shared, not whole series of them, so that nobody waits out another caller's retries.
    return retry(QUERY_RETRY_MS, this.cluster.closed, query);
  }

  async close(): Promise<void> {
    const stopped = this.readers.stopAll();
    // The connections close before the readers are awaited, since a handler may be stuck in an append.
    this.cluster.close();
    await stopped;
  }

  private check(partition: number): void {
    if (!Number.isInteger(partition) || partition < 0 || partition >= this.partitions) {
      throw new RangeError(`The log has no partition ${partition}.`);
    }
  }
}
