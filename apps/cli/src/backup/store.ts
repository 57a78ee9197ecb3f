import { type Log, openKafkaLog, openSqliteLog, readKafkaLog, type ReadOnlyLog, readSqliteLog } from '#log';
import { readStoreSettings, type StoreSettings, takeFolder } from '#server/store';
import { type GivenFlags, SettingSource } from '#server/config';
import { io } from '../terminal/io.js';
import { say } from '../terminal/output.js';

const logger = { warn: (message: string) => say(`warning: ${message}`) };

/** The journal that the flags name, as a command uses it: for one piece of work. */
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
