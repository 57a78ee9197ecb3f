// `backup` and `load` import this folder as #server/store, so it must not load the HTTP server.
import { checkPrefix, type KafkaOptions, lockFolder, parseAddress } from '#log';
import { readSasl } from './sasl.js';
import {
  anyText,
  describe,
  fileContents,
  listOf,
  messageOf,
  onOrOff,
  type SettingSource,
  wholeNumber,
} from '../config/setting-source.js';

const MAX_PARTITIONS = 256;

export interface StoreSettings {
  dataDir: string;
  /** Undefined for the embedded log. */
  kafka: Omit<KafkaOptions, 'logger'> | undefined;
}

export function readStoreSettings(source: SettingSource): StoreSettings {
  const dataDir = source.get('data', anyText);
  const topicPrefix = source.get('topic-prefix', (text) => (checkPrefix(text), text));
  const partitions = source.get('partitions', wholeNumber(1, MAX_PARTITIONS));
  const brokers = source.optional('kafka', brokerList);
  return {
    dataDir,
    kafka: brokers && { brokers, topicPrefix, partitions, tls: tlsOf(source), sasl: readSasl(source) },
  };
}

/** Locks the folder against other servers, and returns the function that unlocks it. */
export function takeFolder(dataDir: string): () => void {
  try {
    return lockFolder(dataDir);
  } catch (error) {
    throw new Error(`${describe('data')}: ${messageOf(error)}`, { cause: error });
  }
}

function brokerList(text: string): string[] {
  const brokers = listOf(anyText)(text);
  if (brokers.length === 0) throw new Error('must name a broker, such as localhost:9092.');
  brokers.forEach(parseAddress);
  return brokers;
}

function tlsOf(source: SettingSource): KafkaOptions['tls'] {
  const ca = source.optional('kafka-ca', fileContents);
  const cert = source.optional('kafka-cert', fileContents);
  const key = source.optional('kafka-key', fileContents);
  if (!cert !== !key) throw new Error(`${describe('kafka-cert')} and ${describe('kafka-key')} go together.`);
  if (ca ?? cert) return { ca, cert, key };
  return source.optional('kafka-tls', onOrOff) ? true : undefined;
}
