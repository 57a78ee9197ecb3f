import { type Log, lockFolder, openKafkaLog, openSqliteLog, type ReadOnlyLog, readKafkaLog, readSqliteLog } from '#log';
import { messageOf } from '../terminal/failure.js';
import type { GivenFlags } from '../serve/flags.js';
import { describe, SettingSource } from '../serve/setting-source.js';
import { readStoreSettings, type StoreSettings } from '../serve/store.js';
import { say } from '../terminal/output.js';

const logger = { warn: (message: string) => say(`warning: ${message}`) };

/** The journal that the flags name, as a command uses it: for one piece of work. */
export class Store {
  readonly settings: StoreSettings;
  readonly name: string;

  constructor(flags: GivenFlags) {
    this.settings = readStoreSettings(new SettingSource(flags, process.env));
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
    const unlock = kafka ? undefined : lock(dataDir);
    try {
      const log = kafka ? await openKafkaLog({ ...kafka, logger }) : openSqliteLog(dataDir);
      return await work(log).finally(() => log.close());
    } finally {
      unlock?.();
    }
  }
}

function lock(dataDir: string): () => void {
  try {
    return lockFolder(dataDir);
  } catch (error) {
    throw new Error(`${describe('data')}: ${messageOf(error)}`, { cause: error });
  }
}
