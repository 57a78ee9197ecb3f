import { FRAMING_BYTES, MAX_VALUE_BYTES } from '../encode.js';
import type { StoredTopic } from '../port.js';

export const REPLICAS = 3;
const IN_SYNC_REPLICAS = 2;

export type Settings = Partial<Record<string, string>>;

const messageBytes = (topic: StoredTopic) => MAX_VALUE_BYTES[topic] + FRAMING_BYTES;
const FOR_EVER = { 'cleanup.policy': 'delete', 'retention.ms': '-1', 'retention.bytes': '-1' };
/** Kafka never compacts the newest segment, which a start must read whole. Hosted Kafka commonly allows no smaller one. */
const COMPACTED = { 'cleanup.policy': 'compact', 'segment.bytes': String(50 * 1024 * 1024) };
const RETENTION = { journal: FOR_EVER, model: FOR_EVER, events: {}, side: COMPACTED };

/** The settings of a new topic. How long `events` is kept is left to the cluster's operator. */
export function settingsFor(topic: StoredTopic, replicas: number): Record<string, string> {
  return {
    ...RETENTION[topic],
    'max.message.bytes': String(messageBytes(topic)),
    // The broker then unpacks whatever another producer sends in a codec that KafkaJS lacks.
    'compression.type': 'uncompressed',
    'min.insync.replicas': String(Math.min(IN_SYNC_REPLICAS, replicas)),
    'unclean.leader.election.enable': 'false',
  };
}

/** The settings that must change before it is safe to run, each with its reason and remedy. */
export function faultsOf(topic: StoredTopic, settings: Settings): string[] {
  const faults: string[] = [];
  const demand = (name: string, holds: (value: string) => boolean, wanted: string, harm: string) => {
    const value = settings[name];
    if (value !== undefined && !holds(value)) faults.push(`${name} is ${value}, so ${harm}: set ${name}=${wanted}`);
  };
  const bytes = messageBytes(topic);
  demand('max.message.bytes', (value) => Number(value) >= bytes, String(bytes), 'large records would be refused');
  if (topic === 'events') return faults;
  if (topic === 'side') {
    demand(
      'cleanup.policy',
      (value) => value === 'compact',
      'compact',
      'Kafka would lose values or keep every old one',
    );
  } else {
    demand('retention.ms', (value) => Number(value) < 0, '-1', 'Kafka would delete old records');
    demand('retention.bytes', (value) => Number(value) < 0, '-1', 'Kafka would delete old records');
    demand('cleanup.policy', (value) => !value.includes('compact'), 'delete', 'Kafka could drop records');
  }
  demand('compression.type', (value) => !/snappy|lz4|zstd/.test(value), 'uncompressed', 'Skillog could not read it');
  return faults;
}

/** The settings that let the loss of one broker take acknowledged records with it. */
export function risksOf(settings: Settings, replicas: number): string[] {
  const inSync = Number(settings['min.insync.replicas']);
  return [
    replicas < REPLICAS && `replication factor ${replicas} (use ${REPLICAS})`,
    inSync < IN_SYNC_REPLICAS && `min.insync.replicas=${inSync} (use ${IN_SYNC_REPLICAS})`,
    settings['unclean.leader.election.enable'] === 'true' && 'unclean.leader.election.enable=true (use false)',
  ].filter((risk) => risk !== false);
}
