import { LogUnfit, type StoredTopic, type Topic } from '../port.js';
import { isFinal } from '../retry.js';
import { forbidden, leaderOf, QUERY_TIMEOUT_MS, type Cluster, type TopicState } from './cluster.js';
import { asSentence, isBrokerError, TopicMissing } from './errors.js';
import { errorOfCode } from './kafkajs.js';
import { queryOffset } from './offsets.js';
import { faultsOf, REPLICAS, risksOf, settingsFor, type Settings } from './settings.js';

const CREATE_TIMEOUT_MS = 5000;
const TOPIC_RESOURCE = 2;
const REBUILD_MODEL = 'delete the topic and restart Skillog, which rebuilds it';

export const topicName = (cluster: Cluster, topic: StoredTopic) => `${cluster.options.topicPrefix}.${topic}`;

/**
 * One attempt to create what is missing and to check what is there; returns the journal's partition count. A topic
 * that was only just created fails the attempt until the brokers serve it, so the caller repeats.
 */
export async function prepareTopics(cluster: Cluster): Promise<number> {
  const journal = await prepare(cluster, 'journal', cluster.options.partitions);
  const { partitions } = journal;
  const [model, events] = await Promise.all([
    prepare(cluster, 'model', partitions),
    prepare(cluster, 'events', partitions),
  ]);
  for (const other of [model, events]) {
    if (other === model ? other.partitions === partitions : other.partitions >= partitions) continue;
    throw new LogUnfit(
      `The topic ${other.name} has ${other.partitions} partitions, but ${journal.name} has ${partitions}. ` +
        'If partitions were added to the journal, load a backup under a new topic prefix. Otherwise ' +
        (other === model ? `${REBUILD_MODEL}.` : `raise the count of ${other.name} to ${partitions}.`),
    );
  }
  if (journal.risks.length > 0) {
    cluster.options.logger.warn(
      `Losing one broker could lose records of ${journal.name}: ${journal.risks.join(', ')}.`,
    );
  }
  return partitions;
}

/** Makes one attempt to find the journal with none of its records deleted, and returns its partition count. */
export async function findJournal(cluster: Cluster): Promise<number> {
  const state = await cluster.describe(topicName(cluster, 'journal')).catch((error: unknown) => {
    throw error instanceof TopicMissing ? new LogUnfit(`${error.message} Check --kafka and --topic-prefix.`) : error;
  });
  await checkStart(cluster, 'journal', state);
  return state.leaders.length;
}

/** One attempt to create a topic if it is missing, and to check its settings. */
export async function prepare(cluster: Cluster, topic: StoredTopic, partitionsIfNew: number) {
  const name = topicName(cluster, topic);
  try {
    const state = await cluster.describe(name).catch(async (error: unknown) => {
      if (!(error instanceof TopicMissing)) throw error;
      await create(cluster, topic, partitionsIfNew);
      return cluster.describe(name);
    });
    const settings = await readSettings(cluster, name, state);
    const faults = faultsOf(topic, settings);
    if (faults.length > 0) throw new LogUnfit(`Change the Kafka topic ${name}. Its ${faults.join('. Its ')}.`);
    if (topic === 'journal' || topic === 'model') await checkStart(cluster, topic, state);
    return { name, partitions: state.leaders.length, risks: risksOf(settings, state.replicas) };
  } catch (error) {
    throw isBrokerError(error, 'TOPIC_AUTHORIZATION_FAILED') ? forbidden(name) : error;
  }
}

async function create(cluster: Cluster, topic: StoredTopic, numPartitions: number): Promise<void> {
  const name = topicName(cluster, topic);
  const { brokers, controllerId } = await cluster.metadata(name);
  const controller = brokers.find(({ nodeId }) => nodeId === controllerId);
  if (!controller) throw new Error('The cluster has no controller yet.');
  const replicationFactor = Math.min(REPLICAS, brokers.length);
  const settings = Object.entries(settingsFor(topic, replicationFactor));
  const configEntries = settings.map(([name, value]) => ({ name, value }));
  const topics = [{ topic: name, numPartitions, replicationFactor, configEntries }];
  const { topicErrors } = await cluster.ask(controller, 'create', CREATE_TIMEOUT_MS, (broker) =>
    broker.createTopics({ topics, timeout: CREATE_TIMEOUT_MS }),
  );
  const refusal = topicErrors.find(({ errorCode }) => errorCode !== 0);
  if (!refusal) return;
  const error = errorOfCode(refusal.errorCode);
  const reason = refusal.errorMessage || error.message;
  if (isBrokerError(error, 'TOPIC_ALREADY_EXISTS')) return;
  if (!isFinal(error) || isBrokerError(error, 'TOPIC_AUTHORIZATION_FAILED')) throw error;
  // A policy words its own reason, which need not name a setting. So the whole request is spelled out too.
  throw new LogUnfit(
    `Kafka refuses to create the topic ${name}: ${asSentence(reason)} ` +
      `Skillog asked for ${numPartitions} partitions, replication factor ${replicationFactor}, ` +
      `${settings.map((setting) => setting.join('=')).join(', ')}. Lift that limit, or create the topic yourself.`,
  );
}

async function readSettings(cluster: Cluster, name: string, state: TopicState): Promise<Settings> {
  const { resources } = await cluster.ask(leaderOf(state, name, 0), 'metadata', QUERY_TIMEOUT_MS, (broker) =>
    broker.describeConfigs({ resources: [{ type: TOPIC_RESOURCE, name }] }),
  );
  const entries = resources.flatMap(({ configEntries }) => configEntries);
  return Object.fromEntries(entries.map(({ configName, configValue }) => [configName, configValue]));
}

async function checkStart(cluster: Cluster, topic: Topic, { leaders }: TopicState): Promise<void> {
  const name = topicName(cluster, topic);
  const starts = await Promise.all(leaders.map((_, partition) => queryOffset(cluster, name, partition, 'start')));
  const partition = starts.findIndex((start) => start > 0);
  if (partition < 0) return;
  throw new LogUnfit(
    `Partition ${partition} of ${name} starts at offset ${String(starts[partition])}, not 0: records were deleted, ` +
      'by hand or by an earlier retention.ms or retention.bytes. To recover, ' +
      (topic === 'journal' ? 'load a backup under a new topic prefix.' : `${REBUILD_MODEL}.`),
  );
}
