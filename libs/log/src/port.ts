export type Topic = 'journal' | 'model' | 'events';

/** The side store is a topic too on Kafka, but a compacted one, which `Log.read` cannot deliver. */
export type StoredTopic = Topic | 'side';

export interface NewRecord {
  key: string;
  value: string;
}

/**
 * Consecutive records of one partition: `values[i]` is at `offset + i`. Offsets have no holes, because an offset that
 * holds no data (a null value, a transaction marker) is delivered as null.
 */
export interface Batch {
  partition: number;
  offset: number;
  values: (string | null)[];
}

export interface Reader {
  /** Resolves when the handler has returned and will not be called again. Not to be awaited inside the handler. */
  stop(): Promise<void>;
}

export interface Subscription {
  /** The first offset wanted of each partition, by partition number. */
  from: readonly number[];
  /** Gets every record once, in order within its partition. Calls never overlap, and may take any time. */
  onBatch: (batch: Batch) => void | Promise<void>;
  /**
   * The reader has stopped for good: `onBatch` threw, or the log no longer holds the next offset (`LogUnfit`).
   * An outage is not a failure; the reader waits for its end and carries on.
   */
  onFailure: (error: unknown) => void;
}

/** What can be done with the embedded journal, because it is a file that this process owns. */
export interface JournalFile {
  /** The value of the record at an offset before the end. */
  valueAt(offset: number): string;

  /**
   * Replaces the values at these offsets, and then rebuilds the file so that no trace of the old
   * ones is left in it. That takes time in proportion to the whole journal, so `onRebuild` hears of
   * it first. If a rebuild fails or is cut short, the next call does it, even with no values.
   */
  rewrite(values: Iterable<[offset: number, value: string]>, onRebuild: () => void): void;
}

/** Gives a key of the side store a value, or deletes the key with null. */
export interface SideChange {
  key: string;
  value: string | null;
}

/**
 * What an adapter provides for the side store. Services use it through `SideStore`. It is opened at its first use, and
 * again after a failure, so nothing that is wrong with it keeps the log from working.
 */
export interface SideLog {
  /** Resolves and rejects as `Log.append` does. It never uses the disk's reserve. */
  put(changes: readonly SideChange[]): Promise<void>;

  /**
   * Delivers the stored values, perhaps after some that they replaced, and then each new change, in one order for all
   * readers. `position` grows with each call, and can be compared with `end`.
   */
  read(
    onChanges: (changes: readonly SideChange[], position: number) => void,
    onFailure: (error: unknown) => void,
  ): Reader;

  /** The position after every change that was acknowledged before this call. */
  end(): Promise<number>;
}

/** Append-only topics with the same number of partitions. */
export interface Log {
  readonly partitions: number;

  readonly side: SideLog;

  /** Only the embedded log has this. Its `model` is empty at each start, and it has no `events`. */
  readonly journalFile?: JournalFile;

  /**
   * Resolves once the records are durable, in order. After `AppendRefused` none was written. After any other
   * rejection each may be there, or may still land later. Retries inside the adapter may repeat records.
   *
   * An adapter that owns its disk keeps a reserve of space for the journal. On a full disk it takes an append only
   * while at most `reserveShare` of the reserve has been used: none by default, and all of it at 1.
   */
  append(topic: Topic, partition: number, records: readonly NewRecord[], reserveShare?: number): Promise<void>;

  /** Whether appends without a share of the reserve are refused, or soon will be. Absent if there is no such disk. */
  isDiskFull?(): boolean;

  /** Delivers what is there and then what arrives, until stopped. */
  read(topic: Topic, subscription: Subscription): Reader;

  /** The value of one journal record before the end. A short outage is waited out. */
  recordAt(partition: number, offset: number): Promise<string | null>;

  /**
   * The offset after every record that was acknowledged before this call. An adapter that owns its log answers
   * without a promise. Concurrent calls may share a query, but only one that started after they were made.
   */
  endOffset(topic: Topic, partition: number): number | Promise<number>;

  /** Stops every reader and releases connections and files. */
  close(): Promise<void>;
}

/** A log that was opened only to read its journal, perhaps beside the services that own it. */
export type ReadOnlyLog = Omit<Log, 'append' | 'side'>;

/** Nothing was written, for certain: the record is too large, or the disk is full. */
export class AppendRefused extends Error {}

export class DiskFull extends AppendRefused {
  constructor(options?: ErrorOptions) {
    super("The data folder's disk is full or takes no writes. Free some space and try again.", options);
  }
}

/** Running on this log could lose or misread data. The message names the cause and the remedy. */
export class LogUnfit extends Error {}
