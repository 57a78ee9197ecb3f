import { KafkaContainer } from '@testcontainers/kafka';
import { Network } from 'testcontainers';
import { describe, expect, inject, it, onTestFinished } from 'vitest';
import { SkillogContainer, startSkillog } from '../../apps/cli/src/testing/index.js';
import { draft } from '../support/org.js';

const image = inject('image');

async function untilTestEnds<T extends { stop(): Promise<unknown> }>(starting: Promise<T>) {
  const started = await starting;
  onTestFinished(async () => void (await started.stop()));
  return started;
}

async function expectMainJob(container: SkillogContainer) {
  const skillog = await untilTestEnds(container.start());
  const call = () => skillog.getClient().calls.invoke(skillog.getWorkspace(), { message: '/echo ana@example.com' });
  await skillog.getClient().skills.create(draft('echo'));
  expect(await call()).toMatchObject({ prompt: 'echo: [EMAIL_1]' });
  await skillog.restart({ timeout: 30_000 });
  expect(await call()).toMatchObject({ prompt: 'echo: [EMAIL_1]' });
}

describe.skipIf(image === null)('on a Docker engine', () => {
  it('SkillogContainer does the main job alone', () => expectMainJob(new SkillogContainer(image)));

  it('SkillogContainer does the main job beside a Kafka container', async () => {
    const network = await untilTestEnds(new Network().start());
    const kafka = new KafkaContainer('confluentinc/cp-kafka:8.1.0').withNetwork(network).withNetworkAliases('kafka');
    await untilTestEnds(kafka.start());
    await expectMainJob(new SkillogContainer(image).withNetwork(network).withKafka('kafka:9092'));
  });

  it('SkillogContainer does not start if a flag is wrong', async () => {
    await expect(new SkillogContainer(image).withFlags({ consistency: 'loose' }).start()).rejects.toThrow();
  });

  it('startSkillog starts a Kafka container of its own', async () => {
    const { client, workspace } = await untilTestEnds(startSkillog({ kafka: true }));
    await client.skills.create(draft('echo'));
    expect(await client.calls.invoke(workspace, { message: '/echo hi' })).toMatchObject({ prompt: 'echo: hi' });
  });
});
