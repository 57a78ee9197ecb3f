import { expect, it, onTestFinished } from 'vitest';
import { endOffsets, type Log, openKafkaLog } from '#log';
import { describeOwnBroker } from '../kafka/broker.js';
import { collect, records, until } from '../support/log-contract.js';
import { startBrokers } from './brokers.js';

const PARTITIONS = [0, 1, 2];

async function expectEndsPast(offset: number, log: Log) {
  const ends = await endOffsets(log, 'journal');
  expect(Math.min(...ends)).toBeGreaterThan(offset);
  return ends;
}

describeOwnBroker('a leader that is cut off from its cluster, and still answers', () => {
  it('is left by writers, readers and offset queries, and makes nobody think that records are lost', async () => {
    const { network, nodes, addresses } = await startBrokers();
    async function open() {
      const log = await openKafkaLog({ brokers: addresses, topicPrefix: 'cut', partitions: 3, logger: { warn() {} } });
      onTestFinished(() => log.close());
      return log;
    }
    const [writer, onlooker] = [await open(), await open()];
    const appendToAll = (...values: string[]) =>
      Promise.all(PARTITIONS.map((partition) => until(() => writer.append('journal', partition, records(...values)))));

    // Each broker leads one partition.
    network.isolate(1);
    await appendToAll('a');
    // More than the old leader has, with every copy of `a` that it took and could not replicate.
    await appendToAll(...Array(50).fill('b'));
    const ends = await until(() => expectEndsPast(50, writer));

    await appendToAll('c');
    // These start past the end of the old leader's log.
    for (let i = 0; i < 9; i++) {
      const seen = collect(writer, 'journal', ends);
      for (const partition of PARTITIONS) expect(await seen.first(1, partition)).toContain('c');
      await seen.reader.stop();
    }
    await until(() => expectEndsPast(51, onlooker));

    // As for a service on the old leader's side of the split, which reaches it alone.
    await Promise.all(nodes.slice(1).map((node) => node.remove()));
    for (let i = 0; i < 3; i++) {
      for (const partition of PARTITIONS) await expect(onlooker.endOffset('journal', partition)).rejects.toThrow();
    }
  });
});
