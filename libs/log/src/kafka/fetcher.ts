import { hash } from 'node:crypto';
import { LogUnfit } from '../port.js';
import type { Cluster } from './cluster.js';
import { isBrokerError } from './errors.js';
import { READ_UNCOMMITTED, type Message } from './kafkajs.js';
import type { Connection } from './connection.js';

/** How long a broker holds an empty fetch. A new record, or stopping the reader, ends the wait at once. */
const POLL_MS = 500;
const FETCH_TIMEOUT_MS = 10_000;
/** Soft limits: a broker always sends the first batch that it finds whole, however large. */
const PARTITION_BYTES = 1024 * 1024;
const FETCH_BYTES = 4 * 1024 * 1024;
/** A shorter gap between two fetches is too short for anyone to delete the topic and fill a new one. */
const UNWATCHED_MS = 20;

/** A reader's place in one partition. */
export interface Cursor {
  readonly partition: number;
  next: number;
  /** The fingerprint of the record before `next`, once it has been seen. */
  last?: string;
}

/** The records of one partition from `offset` to just before `end`. Some offsets between them may hold none. */
export interface Fetched {
  partition: number;
  offset: number;
  end: number;
  messages: Message[];
}

export function replaced(topic: string, detail: string): LogUnfit {
  return new LogUnfit(
    `The topic ${topic} was deleted, replaced or cut short while it was being read: ${detail}. ` +
      'Restart this service. If the journal has lost records, load a backup under a new topic prefix.',
  );
}

/** Reads some partitions from their leader, over one connection. */
export class Fetcher {
  /** Until this time a fetch was waiting at the broker, and would have failed if the topic was deleted. */
  private watchedUntil?: number;

  constructor(
    private readonly connection: Connection,
    private readonly topic: string,
    private readonly cursors: readonly Cursor[],
    private readonly isCompacted: boolean,
  ) {}

  /** Waits for records, and moves the cursors past those that it returns. A failure moves none. */
  async poll(): Promise<Fetched[]> {
    const sentAt = performance.now();
    const wanted = this.cursors.map(({ partition, next }) => ({ partition, fetchOffset: next }));
    const fetched = await this.fetch(wanted, POLL_MS, FETCH_BYTES).catch((error: unknown) => {
      if (!isBrokerError(error, 'OFFSET_OUT_OF_RANGE')) throw error;
      const cursor = this.cursors.find(({ partition }) => 'partition' in error && error.partition === partition);
      throw replaced(this.topic, `partition ${String(cursor?.partition)} has no offset ${String(cursor?.next)}`);
    });
    const toConfirm = this.toConfirm(sentAt);
    this.watchedUntil = Math.min(performance.now(), sentAt + 2 * POLL_MS);
    for (const cursor of toConfirm) await this.confirm(cursor);
    return this.cursors.flatMap((cursor) => this.advance(cursor, fetched.get(cursor.partition)));
  }

  /** A broker sends stored batches whole, so the answer may begin before the cursor. */
  private advance(cursor: Cursor, answer?: { messages: Message[]; highWatermark: string }): Fetched[] {
    const { partition, next: offset } = cursor;
    const messages = answer?.messages.filter((message) => Number(message.offset) >= offset) ?? [];
    const last = messages.at(-1);
    // An answer ends with its segment. If compaction took that segment's last records, the same fetch would
    // return nothing new for ever, so the cursor steps over the hole.
    const isAtHole = this.isCompacted && offset < Number(answer?.highWatermark);
    if (!last && !isAtHole) return [];
    cursor.next = (last ? Number(last.offset) : offset) + 1;
    cursor.last = last && fingerprint(last);
    return [{ partition, offset, end: cursor.next, messages }];
  }

  /** The cursors to `confirm`: all on a new connection, and one after a gap, since a topic is deleted whole. */
  private toConfirm(sentAt: number): readonly Cursor[] {
    if (this.watchedUntil === undefined) return this.cursors;
    return sentAt - this.watchedUntil > UNWATCHED_MS ? this.cursors.filter(({ last }) => last).slice(0, 1) : [];
  }

  /**
   * A topic that was made again and has grown past the cursor raises no error, and the versions of the protocol that
   * KafkaJS speaks carry no topic id. So the last record is read again, and must be the same.
   */
  private async confirm(cursor: Cursor): Promise<void> {
    const { partition, next, last } = cursor;
    if (next === 0) return;
    let fetched;
    try {
      fetched = await this.fetch([{ partition, fetchOffset: next - 1 }], 0, 1);
    } catch (error) {
      // Retention has deleted the record before `next`, so there is nothing to compare.
      if (isBrokerError(error, 'OFFSET_OUT_OF_RANGE')) return;
      throw error;
    }
    const again = fetched.get(partition)?.messages.find(({ offset }) => Number(offset) >= next - 1);
    if (!again && this.isCompacted) return;
    if (!again) throw new Error(`The leader of partition ${partition} has not caught up yet.`);
    if (Number(again.offset) >= next) return;
    if (last && last !== fingerprint(again))
      throw replaced(this.topic, `offset ${next - 1} of partition ${partition} has changed`);
    cursor.last = fingerprint(again);
  }

  private async fetch(wanted: { partition: number; fetchOffset: number }[], maxWaitTime: number, maxBytes: number) {
    const partitions = wanted.map((place) => ({ ...place, maxBytes: PARTITION_BYTES }));
    const topics = [{ topic: this.topic, partitions }];
    const { responses } = await this.connection.request(FETCH_TIMEOUT_MS, (broker) =>
      broker.fetch({ isolationLevel: READ_UNCOMMITTED, maxWaitTime, maxBytes, topics }),
    );
    return new Map(responses.flatMap((topic) => topic.partitions).map((one) => [one.partition, one]));
  }
}

/** Reads one record from its partition's leader, on a connection that no reader or append shares. */
export async function fetchRecord(cluster: Cluster, topic: string, partition: number, offset: number) {
  const topics = [{ topic, partitions: [{ partition, fetchOffset: offset, maxBytes: 1 }] }];
  const { responses } = await cluster.askLeader({ topic, partition }, 'records', FETCH_TIMEOUT_MS, (broker) =>
    broker.fetch({ isolationLevel: READ_UNCOMMITTED, maxWaitTime: 0, maxBytes: 1, topics }),
  );
  const message = responses[0]?.partitions[0]?.messages.find((each) => Number(each.offset) === offset);
  if (!message) throw new Error(`The leader of partition ${partition} has no record at offset ${offset} yet.`);
  return message.value?.toString() ?? null;
}

const fingerprint = ({ timestamp, value }: Message) => `${timestamp} ${hash('sha256', value ?? '')}`;
