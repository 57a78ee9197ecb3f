import { randomInt } from 'node:crypto';
import { onTestFinished, vi } from 'vitest';
import { freePort, kafkaAt, LocalBroker } from '../kafka/local-broker.js';
import { Network } from './network.js';

const NODES = [1, 2, 3];

/** Below the ports that the system hands out, so that no connection takes a broker's port while it is down. */
let nextPort = randomInt(10_000, 15_000);
const lastingPort = (): Promise<number> => freePort(nextPort++).catch(lastingPort);

/** Three Kafka nodes, each a broker and a controller, that are known only by their relays. They end with the test. */
export async function startBrokers() {
  const network = new Network();
  onTestFinished(() => network.close());
  const relayed = async (node?: number) => {
    const port = await lastingPort();
    return { port, relay: await network.relay(() => port, node) };
  };
  const places = await Promise.all(
    NODES.map(async (id) => ({ PLAINTEXT: await relayed(), PEER: await relayed(id), CONTROLLER: await relayed(id) })),
  );
  const nodes = places.map((place, i) => {
    const listeners = Object.entries(place);
    return new LocalBroker(place.PLAINTEXT.port, {
      'node.id': NODES[i],
      'controller.quorum.voters': places.map(({ CONTROLLER }, i) => `${NODES[i]}@${CONTROLLER.relay}`).join(),
      listeners: listeners.map(([name, { port }]) => `${name}://127.0.0.1:${port}`).join(),
      'advertised.listeners': listeners.map(([name, { relay }]) => `${name}://${relay}`).join(),
      'listener.security.protocol.map': listeners.map(([name]) => `${name}:PLAINTEXT`).join(),
      'inter.broker.listener.name': 'PEER',
      'broker.session.timeout.ms': 4000,
      'initial.broker.registration.timeout.ms': 300_000,
      // A broker that is back soon leads again, so that its next fault hits a leader.
      'leader.imbalance.check.interval.seconds': 3,
    });
  });
  const addresses = places.map(({ PLAINTEXT }) => PLAINTEXT.relay);

  async function isWholeAt(address: string) {
    const admin = kafkaAt(address).admin({ retry: { retries: 0 } });
    try {
      await admin.connect();
      const [{ brokers }, { topics }] = [await admin.describeCluster(), await admin.fetchTopicMetadata()];
      const groups = [brokers, ...topics.flatMap(({ partitions }) => partitions.map(({ isr }) => isr))];
      return groups.every(({ length }) => length === NODES.length);
    } catch {
      return false;
    } finally {
      await admin.disconnect();
    }
  }

  /** Resolves when all three are up, and each has every partition in sync. */
  async function untilWhole() {
    for (const address of addresses) await vi.waitUntil(() => isWholeAt(address), { timeout: 300_000, interval: 500 });
  }

  onTestFinished(async () => void (await Promise.all(nodes.map((node) => node.remove()))));
  await Promise.all(nodes.map((node) => node.start()));
  await untilWhole();
  return { network, nodes, addresses, untilWhole };
}
