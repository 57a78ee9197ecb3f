import { setImmediate } from 'node:timers/promises';
import { QUERY_TIMEOUT_MS, type Cluster } from './cluster.js';
import { READ_UNCOMMITTED } from './kafkajs.js';

/** Kafka asks for either edge of a partition with a special timestamp. */
const TIMESTAMPS = { start: -2, end: -1 };

/** One round trip to the partition's leader, on a connection that neither fetches nor appends hold up. */
export async function queryOffset(
  cluster: Cluster,
  topic: string,
  partition: number,
  edge: keyof typeof TIMESTAMPS,
): Promise<number> {
  const { responses } = await cluster.askLeader({ topic, partition }, 'offsets', QUERY_TIMEOUT_MS, (broker) =>
    broker.listOffsets({
      isolationLevel: READ_UNCOMMITTED,
      topics: [{ topic, partitions: [{ partition, timestamp: TIMESTAMPS[edge] }] }],
    }),
  );
  const offset = Number(responses[0]?.partitions[0]?.offset);
  if (!(offset >= 0)) throw new Error(`Kafka gave no offset for partition ${partition} of ${topic}.`);
  return offset;
}

/**
 * Runs one `query` at a time. Calls that arrive while it runs share the next run, never the current one, so every
 * caller gets an answer that was asked for after its call. A run starts at the end of a turn of the event loop, so
 * that all the requests which were read in it share one.
 */
export function coalesce<T>(query: () => Promise<T>): () => Promise<T> {
  let current: Promise<unknown> = Promise.resolve();
  let next: Promise<T> | undefined;
  const start = async () => {
    await setImmediate();
    next = undefined;
    return query();
  };
  return () => {
    if (!next) current = next = current.then(start, start);
    return next;
  };
}
