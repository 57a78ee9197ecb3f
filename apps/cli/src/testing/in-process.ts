import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SkillogClient, type Tier } from '#client';
import { readSettings, Server } from '#server';
import type { GivenFlags } from '#server/config';
import { allServices } from '../serve.js';
import { createTestOrg, ORG, testEnvironment, WORKSPACE } from './defaults.js';

export interface TestSkillogOptions {
  /**
   * `true` starts a Kafka container, which needs Docker and the package `@testcontainers/kafka`.
   * A `host:port` uses that broker, and leaves its topics with a random prefix on it.
   * Default: the embedded log.
   */
  kafka?: boolean | string;
  /** Default: enterprise, so that no test meets the quota by accident. */
  tier?: Tier;
  /** Flags of `skillog serve`, as in `{'llm-url': '…'}`. Unless these say otherwise, it has no rate limit. */
  flags?: GivenFlags;
}

export interface TestSkillog {
  url: string;
  org: string;
  workspace: string;
  /** The key of the org's admin, and a client that uses it. */
  key: string;
  client: SkillogClient;
  operatorKey: string;
  /** Stops the server, and removes its data and its container. */
  stop(): Promise<void>;
}

/**
 * Starts a throwaway Skillog in this process, on a free loopback port, with an empty org.
 * It ignores the process's SKILLOG_ variables.
 */
export async function startSkillog({
  kafka,
  tier = 'enterprise',
  flags,
}: TestSkillogOptions = {}): Promise<TestSkillog> {
  const undo: (() => unknown)[] = [];
  const stop = async () => {
    for (let step = undo.pop(); step; step = undo.pop()) await step();
  };
  try {
    const container = kafka === true ? await startKafkaContainer() : undefined;
    undo.push(() => container?.stop());
    const data = mkdtempSync(join(tmpdir(), 'skillog-'));
    undo.push(() => rmSync(data, { recursive: true, force: true }));

    const brokers = typeof kafka === 'string' ? kafka : container?.address;
    const env = testEnvironment();
    const given = { port: '0', 'log-level': 'error', data, kafka: brokers, ...flags };
    const server = new Server(readSettings(given, env), await allServices());
    undo.push(() => server.close());
    const { url } = await server.start();

    const operatorKey = env.SKILLOG_OPERATOR_KEY;
    const key = await createTestOrg(url, operatorKey, tier);
    const client = new SkillogClient({ url, key });
    return { url, org: ORG, workspace: WORKSPACE, key, client, operatorKey, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

const KAFKA_IMAGE = 'confluentinc/cp-kafka:8.1.0';
/** The port of that image's listener for clients outside the container. */
const KAFKA_PORT = 9093;

export async function startKafkaContainer(
  settings: Record<string, string> = {},
): Promise<{ address: string; stop: () => Promise<unknown> }> {
  const { KafkaContainer } = await import('@testcontainers/kafka').catch((cause: unknown) => {
    throw new Error('A Kafka container needs a package: npm install --save-dev @testcontainers/kafka@11', { cause });
  });
  const container = await new KafkaContainer(KAFKA_IMAGE).withEnvironment(settings).start();
  const address = `${container.getHost()}:${container.getMappedPort(KAFKA_PORT)}`;
  return { address, stop: () => container.stop() };
}
