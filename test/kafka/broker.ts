import { randomUUID } from 'node:crypto';
import { describe, inject, onTestFinished } from 'vitest';
import { kafkaAt, missingTool } from './local-broker.js';

/** The `host:port` of the broker that all test files share, or null if there is none. Never stop this one. */
export const brokers = inject('kafka');

export const describeKafka = describe.skipIf(brokers === null);

/** For tests that run a `LocalBroker` of their own, which only Kafka's jars can give them. */
export function describeOwnBroker(name: string, suite: () => void) {
  const missing = missingTool();
  if (missing && process.env.CI === 'true') throw new Error(`"${name}" needs a broker of its own. ${missing}`);
  if (missing) console.warn(`Skipping "${name}", which needs a broker of its own. ${missing}`);
  describe.skipIf(missing)(name, suite);
}

export const freshPrefix = () => `test-${randomUUID()}`;

/** A client of the shared broker, which is closed when the test ends. */
export async function kafkaAdmin() {
  const admin = kafkaAt(brokers).admin();
  await admin.connect();
  onTestFinished(() => admin.disconnect());
  return admin;
}
