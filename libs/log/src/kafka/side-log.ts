import { encode } from '../encode.js';
import type { Reader, SideChange, SideLog } from '../port.js';
import type { Readers } from '../readers.js';
import { retry } from '../retry.js';
import { append } from './append.js';
import type { Cluster } from './cluster.js';
import type { Fetched } from './fetcher.js';
import { coalesce, queryOffset } from './offsets.js';
import { TopicReader } from './reader.js';
import { prepare, topicName } from './topics.js';

/** Long enough for a new topic to be served. */
const RETRY_MS = 2500;

/** The side store on Kafka: partition 0 of a compacted topic, so that all changes have one order. */
export class KafkaSideLog implements SideLog {
  private readonly topic: string;
  private readonly queryEnd = coalesce(() => queryOffset(this.cluster, this.topic, 0, 'end'));
  private prepared: Promise<unknown> | undefined;

  constructor(
    private readonly cluster: Cluster,
    private readonly readers: Readers,
  ) {
    this.topic = topicName(cluster, 'side');
  }

  async put(changes: readonly SideChange[]): Promise<void> {
    const records = encode('side', changes);
    await this.withTopic(() => append(this.cluster, this.topic, 0, records));
  }

  read(...[onChanges, onFailure]: Parameters<SideLog['read']>): Reader {
    const onFetched = ({ messages, end }: Fetched) => {
      const changes = messages
        .filter(({ isControlRecord }) => !isControlRecord)
        .map(({ key, value }) => ({ key: key?.toString() ?? '', value: value?.toString() ?? null }));
      onChanges(changes, end);
    };
    const run = async (stopped: AbortSignal) => {
      const start = await retry(RETRY_MS, stopped, () => queryOffset(this.cluster, this.topic, 0, 'start'));
      if (stopped.aborted) return;
      onChanges([], start);
      await new TopicReader(this.cluster, this.topic, { from: [start], onFetched, isCompacted: true }).run(1, stopped);
    };
    return this.readers.start((stopped) => this.withTopic(() => run(stopped)), onFailure);
  }

  end(): Promise<number> {
    return this.withTopic(() => retry(RETRY_MS, this.cluster.closed, this.queryEnd));
  }

  /** Creates or checks the topic before its first use, and again after a failure, since it may have been deleted. */
  private async withTopic<T>(work: () => Promise<T>): Promise<T> {
    try {
      await (this.prepared ??= retry(RETRY_MS, this.cluster.closed, () => prepare(this.cluster, 'side', 1)));
      return await work();
    } catch (error) {
      this.prepared = undefined;
      throw error;
    }
  }
}
