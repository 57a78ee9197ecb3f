import { onTestFinished } from 'vitest';
import { openKafkaLog, scan, type Topic } from '#log';
import { type ServerOptions, startServer } from '../support/server.js';
import { brokers, freshPrefix } from './broker.js';

/** One Skillog on a broker: its topics, and as many servers as a test starts. They end with the test. */
export function cluster(address = brokers, topicPrefix = freshPrefix()) {
  /** The flags that name these topics, as `backup` and `load` take them. */
  const store = ['--kafka', address, '--topic-prefix', topicPrefix];
  const flags = (...args: string[]) => [...store, '--rate-limit', '0', ...args];

  async function start(roles: string[], { args = [], ...options }: ServerOptions = {}) {
    const server = await startServer({
      ...options,
      args: flags(...roles.flatMap((role) => ['--role', role]), ...args),
    });
    onTestFinished(async () => void (await server.stop(options.ownProcess ? 'SIGKILL' : undefined)));
    return server;
  }

  /** The topics, for a test to read, or to write what no service would. */
  async function openLog(partitions = 3) {
    const log = await openKafkaLog({ brokers: [address], topicPrefix, partitions, logger: { warn() {} } });
    onTestFinished(() => log.close());
    async function values(topic: Topic) {
      const ends = await Promise.all(Array.from({ length: log.partitions }, (_, p) => log.endOffset(topic, p)));
      const found: string[] = [];
      await scan(log, topic, ends, (_, value) => value === null || found.push(value));
      return found;
    }
    return { log, values };
  }

  return { topicPrefix, store, flags, start, openLog };
}

export const ALL_ROLES = ['registry', 'projector', 'invocation'];
