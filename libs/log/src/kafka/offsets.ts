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
