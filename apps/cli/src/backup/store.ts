import { type CommitRecord, type Genesis, isInPlace, parseGenesis, parseRecord } from '#journal';
import { type Log, openKafkaLog, openSqliteLog, readKafkaLog, type ReadOnlyLog, readSqliteLog, scan } from '#log';
import { type GivenFlags, SettingSource } from '#server/config';
import { readStoreSettings, type StoreSettings, takeFolder } from '#server/store';
import { io } from '../terminal/io.js';
import { say } from '../terminal/output.js';
import { startProgress } from '../terminal/progress.js';

const logger = { warn: (message: string) => say(`warning: ${message}`) };

/** The journal that the flags name. Each call opens it, does some work, and closes it. */
export class Store {
  readonly settings: StoreSettings;
  readonly name: string;

  constructor(flags: GivenFlags) {
    this.settings = readStoreSettings(new SettingSource(flags, io.env));
    const { kafka, dataDir } = this.settings;
    this.name = kafka ? `the topic ${kafka.topicPrefix}.journal` : `the folder ${dataDir}`;
  }

  async read<T>(work: (log: ReadOnlyLog) => Promise<T>): Promise<T> {
    const { kafka, dataDir } = this.settings;
    const log = kafka ? await readKafkaLog({ ...kafka, logger }) : readSqliteLog(dataDir);
    return work(log).finally(() => log.close());
  }

  async write<T>(work: (log: Log) => Promise<T>): Promise<T> {
    const { kafka, dataDir } = this.settings;
    const unlock = kafka ? undefined : takeFolder(dataDir);
    try {
      const log = kafka ? await openKafkaLog({ ...kafka, logger }) : openSqliteLog(dataDir);
      return await work(log).finally(() => log.close());
    } finally {
      unlock?.();
    }
  }
}

/** A journal's commits up to fixed offsets, so that every pass sees the same ones. */
export class StoredCommits {
  constructor(
    private readonly log: ReadOnlyLog,
    private readonly genesis: Genesis,
    private readonly ends: readonly number[],
  ) {}

  /** Returns how many records it skipped: those that are no commit, or in the wrong partition. */
  async forEach(label: string, visit: (value: string, record: CommitRecord) => void): Promise<number> {
    const total = this.ends.reduce((sum, end) => sum + end, 0);
    const progress = startProgress(label, total);
    let [done, skipped] = [0, 0];
    await scan(this.log, 'journal', this.ends, (partition, value) => {
      const record = parseRecord(value);
      // Orgs were placed by the partition count in the genesis, even if the topic has grown since.
      if (value && record && isInPlace(record.commit, partition, this.genesis.partitions)) visit(value, record);
      else if (!parseGenesis(value)) skipped++;
      progress.update(++done);
    }).finally(() => progress.finish());
    return skipped;
  }
}
