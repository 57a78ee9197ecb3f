import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { AppendRefused, type KafkaOptions, LogUnfit, openKafkaLog } from '#log';
import { collect, records, until } from '../support/log-contract.js';
import { describeOwnBroker, freshPrefix } from '../kafka/broker.js';
import { freePort, LocalBroker } from '../kafka/local-broker.js';

/** A crashed broker is let back in only once its old session has ended. */
const QUICK_SESSIONS = { 'broker.session.timeout.ms': 4000 };

async function open(brokers: string[], { topicPrefix = freshPrefix(), ...options }: Partial<KafkaOptions> = {}) {
  const warnings: string[] = [];
  const logger = { warn: (message: string) => warnings.push(message) };
  const log = await openKafkaLog({ brokers, topicPrefix, partitions: 3, logger, ...options });
  onTestFinished(() => log.close());
  return { log, warnings, topicPrefix };
}

const sockets = () => process.getActiveResourcesInfo().filter((kind) => kind.startsWith('TCP'));

describeOwnBroker('the Kafka log, when its broker fails', () => {
  let broker: LocalBroker;
  beforeAll(async () => {
    broker = new LocalBroker(await freePort(), QUICK_SESSIONS);
  });
  afterAll(() => broker.remove());

  it('waits for a broker that is still booting', async () => {
    const opening = open([broker.address], { openTimeoutMs: 170_000 });
    await broker.start();
    const { warnings } = await opening;
    expect(warnings).toContainEqual(expect.stringMatching(/replication factor 1/));
  });

  it('rejects queries while the broker is down, and carries on where it was after a crash', async () => {
    const { log, warnings } = await open([broker.address]);
    await log.append('journal', 1, records('a'));
    const seen = collect(log, 'journal');
    await seen.first(1, 1);
    await broker.stop();
    await expect(log.endOffset('journal', 1)).rejects.toThrow(broker.address);
    await broker.start();
    await until(() => log.append('journal', 1, records('b')));
    expect(await seen.first(2, 1)).toEqual(['a', 'b']);
    expect(await log.endOffset('journal', 1)).toBe(2);
    expect(warnings.filter((warning) => warning.includes('will keep trying'))).toHaveLength(1);
  });

  it('gives up on a frozen broker, closes without its help, and recovers when it thaws', async () => {
    const socketsBefore = sockets().length;
    const closing = await open([broker.address]);
    await closing.log.append('journal', 0, records('a'));
    await collect(closing.log, 'journal').first(1);
    const { log } = await open([broker.address]);
    broker.pause();
    try {
      const appended = closing.log.append('journal', 0, records('b')).catch((error) => error);
      await expect(log.endOffset('journal', 0)).rejects.toThrow(/no answer/);
      await closing.log.close();
      expect((await appended).message).toMatch(/closed/);
      expect(await appended).not.toBeInstanceOf(AppendRefused);
    } finally {
      broker.resume();
    }
    await until(async () => expect(await log.endOffset('journal', 0)).toBe(0));
    await log.close();
    await until(() => expect(sockets().length).toBeLessThanOrEqual(socketsBefore));
  });

  it('fails a reader when the broker comes back without its data', async () => {
    const { log, topicPrefix } = await open([broker.address]);
    await log.append('journal', 0, records('a'));
    const seen = collect(log, 'journal');
    await seen.first(1);
    await broker.stop();
    rmSync(join(broker.data, 'logs'), { recursive: true });
    await broker.start();
    await (await open([broker.address], { topicPrefix })).log.append('journal', 0, records('b', 'c'));
    expect(await seen.failure()).toBeInstanceOf(LogUnfit);
    expect(seen.values[0]).toEqual(['a']);
  });

  it('names the address and the likely causes when no broker answers', async () => {
    await broker.stop();
    await expect(open([broker.address], { openTimeoutMs: 500 })).rejects.toThrow(
      /Cannot use Kafka at 127.*ECONNREFUSED.*brokers are running/,
    );
  });
});

describeOwnBroker('the Kafka log, on three brokers', () => {
  const nodes: LocalBroker[] = [];
  afterAll(() => Promise.all(nodes.map((node) => node.remove())));

  it('loses no acknowledged record when a leader dies', async () => {
    const controller = `127.0.0.1:${await freePort()}`;
    for (const id of [1, 2, 3]) {
      const port = await freePort();
      nodes.push(
        new LocalBroker(port, {
          ...QUICK_SESSIONS,
          'node.id': id,
          'process.roles': id === 1 ? 'broker,controller' : 'broker',
          'controller.quorum.voters': `1@${controller}`,
          listeners: `PLAINTEXT://127.0.0.1:${port}${id === 1 ? `,CONTROLLER://${controller}` : ''}`,
        }),
      );
    }
    await Promise.all(nodes.map((node) => node.start()));
    // The only address given is that of the broker that will die. Each broker leads one partition.
    const { log, warnings } = await until(async () => {
      const opened = await open([nodes[2].address]);
      expect(opened.warnings).toEqual([]);
      return opened;
    });
    const seen = collect(log, 'journal');
    const values = Array.from({ length: 40 }, (_, index) => String(index));
    await Promise.all(
      [0, 1, 2].map(async (partition) => {
        for (const value of values) {
          if (partition === 0 && value === '20') await nodes[2].stop();
          await until(() => log.append('journal', partition, records(value)));
        }
      }),
    );
    for (const partition of [0, 1, 2]) {
      await until(() => log.append('journal', partition, records('last')));
      const read = await seen.first(await until(() => log.endOffset('journal', partition)), partition);
      expect([...new Set(read)]).toEqual([...values, 'last']);
    }
    expect(warnings).toContainEqual(expect.stringContaining('will keep trying'));
  });
});
