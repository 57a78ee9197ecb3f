import type { TestProject } from 'vitest/node';
import { startKafkaContainer } from '../../apps/cli/src/testing/in-process.js';
import { freePort, LocalBroker, missingTool, untilServing } from './local-broker.js';

declare module 'vitest' {
  interface ProvidedContext {
    /** The shared broker's `host:port`, or null if there is no way to get one. */
    kafka: string | null;
  }
}

const ANSWER_TIMEOUT_MS = 60_000;

interface Source {
  address: string;
  stop?: () => Promise<unknown>;
}

async function fromEnvironment(): Promise<Source | undefined> {
  const address = process.env.SKILLOG_TEST_KAFKA?.trim();
  if (!address) return undefined;
  await untilServing(address, ANSWER_TIMEOUT_MS);
  return { address };
}

async function fromDocker(): Promise<Source | undefined> {
  const { getContainerRuntimeClient } = await import('testcontainers');
  if (!(await getContainerRuntimeClient().catch(() => undefined))) return undefined;
  const container = await startKafkaContainer({
    KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: '1',
    KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS: '1',
  });
  return ready(untilServing(container.address, ANSWER_TIMEOUT_MS), container);
}

async function fromJars(): Promise<Source | undefined> {
  if (missingTool()) return undefined;
  const broker = new LocalBroker(await freePort());
  return ready(broker.start(), { address: broker.address, stop: () => broker.remove() });
}

async function ready(starting: Promise<void>, source: Source) {
  try {
    await starting;
    return source;
  } catch (error) {
    await source.stop?.();
    throw error;
  }
}

export default async function setup(project: TestProject) {
  const source = (await fromEnvironment()) ?? (await fromDocker()) ?? (await fromJars());
  if (!source) {
    const remedy = 'Set SKILLOG_TEST_KAFKA=host:port, start Docker, or install Java 17 and Maven.';
    if (process.env.CI === 'true') throw new Error(`There is no Kafka broker for the tests. ${remedy}`);
    console.warn(`Skipping the Kafka tests: there is no broker. ${remedy}`);
  }
  project.provide('kafka', source?.address ?? null);
  return async () => void (await source?.stop?.());
}
