import type { EncodedRecord } from '../encode.js';
import { AppendRefused } from '../port.js';
import { retry } from '../retry.js';
import type { Cluster } from './cluster.js';
import { isBrokerError } from './errors.js';

/** A send holds this much, or one larger record alone. */
const SEND_BYTES = 512 * 1024;
/** At least what the headers and Kafka add to a record. It also bounds the number of records in a send. */
const RECORD_OVERHEAD_BYTES = 128;
const REPLICATION_TIMEOUT_MS = 5000;
const SEND_TIMEOUT_MS = 10_000;
/** A send is retried for this long, which outlasts the 9 s that a cluster takes by default to replace a leader that died. */
const SEND_RETRY_MS = 15_000;

/**
 * Sends records to one partition. Every in-sync replica acknowledges a send before the next one
 * starts, which keeps the order. The producer is not idempotent, so a retry can repeat records.
 */
export async function append(
  cluster: Cluster,
  topic: string,
  partition: number,
  records: readonly EncodedRecord[],
): Promise<void> {
  let sent = 0;
  for (const messages of split(records)) {
    try {
      await retry(SEND_RETRY_MS, cluster.closed, () =>
        cluster.askLeader({ topic, partition }, topic, SEND_TIMEOUT_MS, (broker) => {
          sent++;
          const topicData = [{ topic, partitions: [{ partition, messages }] }];
          return broker.produce({ acks: -1, timeout: REPLICATION_TIMEOUT_MS, topicData });
        }),
      );
    } catch (error) {
      if (!isBrokerError(error, 'MESSAGE_TOO_LARGE', 'RECORD_LIST_TOO_LARGE')) throw error;
      // Only when the very first request is turned down is it certain that nothing was written.
      const Failure = sent === 1 ? AppendRefused : Error;
      throw new Failure(`Kafka finds a record too large. Raise max.message.bytes and segment.bytes of ${topic}.`, {
        cause: error,
      });
    }
  }
}

function* split(records: readonly EncodedRecord[]): Generator<EncodedRecord[]> {
  let send: EncodedRecord[] = [];
  let bytes = 0;
  for (const record of records) {
    const size = Buffer.byteLength(record.key) + (record.value?.length ?? 0) + RECORD_OVERHEAD_BYTES;
    if (send.length > 0 && bytes + size > SEND_BYTES) {
      yield send;
      send = [];
      bytes = 0;
    }
    send.push(record);
    bytes += size;
  }
  if (send.length > 0) yield send;
}
