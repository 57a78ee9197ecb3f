import { randomBytes, randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SkillogClient, type Tier } from '#client';
import { readSettings, Server } from '#server';
import type { GivenFlags } from '#server/config';
import { startKafkaContainer } from './kafka-container.js';
import { allServices } from '../serve.js';

export interface TestSkillogOptions {
  /**
   * `true` starts a Kafka container, which needs Docker and the package `@testcontainers/kafka`. A `host:port` uses that
   * broker, and leaves three topics with a random prefix on it. Default: the embedded log.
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

const [ORG, WORKSPACE, ADMIN] = ['test', 'general', 'admin'];

/** A throwaway Skillog in this process, on a free loopback port, with an empty org. It reads no SKILLOG_ variable. */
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
    const store = { data, kafka: brokers, 'topic-prefix': `test-${randomUUID()}` };
    const operatorKey = randomBytes(24).toString('hex');
    const secrets = { SKILLOG_OPERATOR_KEY: operatorKey, SKILLOG_SEAL_KEY: randomBytes(32).toString('base64') };
    const server = new Server(
      readSettings({ port: '0', 'rate-limit': '0', 'log-level': 'error', ...store, ...flags }, secrets),
      await allServices(),
    );
    undo.push(() => server.close());
    const { url } = await server.start();

    const operator = new SkillogClient({ url, key: operatorKey });
    const { adminKey } = await operator.orgs.create({ id: ORG, tier, admin: ADMIN });
    if (adminKey === null) throw new Error('The answer with the admin key was lost.');
    const client = new SkillogClient({ url, key: adminKey });
    await client.workspaces.set(WORKSPACE, {});
    await client.workspaces.setMember(WORKSPACE, ADMIN, { role: 'owner' });
    return { url, org: ORG, workspace: WORKSPACE, key: adminKey, client, operatorKey, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
