import { execFile, spawn } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { type CloudEvent, Kafka } from 'cloudevents';
import { expect, it, onTestFinished, vi } from 'vitest';
import { partitionOf } from '#journal';
import { ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { cleanEnv, tempDir } from '../support/server.js';
import { brokers, describeKafka } from '../kafka/broker.js';
import { ALL_ROLES, cluster } from '../kafka/cluster.js';
import { kafkaAt } from '../kafka/local-broker.js';

const inRepository = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The example, copied and compiled as its README says, with this repository's packages. */
async function compiledCopy() {
  const cwd = tempDir();
  const filter = (path) => basename(path) !== 'node_modules';
  cpSync(inRepository('examples/events-consumer'), cwd, { recursive: true, filter });
  symlinkSync(inRepository('node_modules'), join(cwd, 'node_modules'), 'junction');
  await promisify(execFile)(process.execPath, ['node_modules/typescript/bin/tsc'], { cwd });
  return cwd;
}

describeKafka('the example consumer', () => {
  it('sees a create, a patch and a delete once each', async () => {
    const skillog = cluster();
    const [cwd, server] = await Promise.all([compiledCopy(), skillog.start(ALL_ROLES)]);
    const { id: org, admin } = await createOrg(server.operator);
    const { id } = await createSkill(admin, 'echo', { scope: 'global' });

    const env = { ...cleanEnv(), SKILLOG_KAFKA: brokers, SKILLOG_TOPIC_PREFIX: skillog.topicPrefix };
    const consumer = spawn(process.execPath, ['dist/main.js'], { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
    onTestFinished(() => void consumer.kill('SIGKILL'));
    let output = '';
    consumer.stdout.on('data', (chunk) => (output += chunk));
    const until = (type) => vi.waitFor(() => expect(output).toContain(type), 60_000);

    await ok(admin.patch(`/api/skills/${id}`, { description: 'Changed' }));
    await until('SkillPatched');
    const { log, values } = await skillog.openLog();
    const duplicates = (await values('events')).map((value) => ({ key: org, value }));
    await log.append('events', partitionOf(org, 3), duplicates);
    await ok(admin.delete(`/api/skills/${id}`));
    await until('SkillTombstoned');

    const seen = output.split('\n').filter((line) => line.startsWith('{'));
    expect(seen.map((line) => JSON.parse(line))).toMatchObject([
      { org, type: 'SkillCreated', slug: 'echo', version: 1, actor: 'root' },
      { org, type: 'SkillPatched', slug: 'echo', version: 2 },
      { org, type: 'SkillTombstoned', slug: 'echo' },
    ]);
  });
});

describeKafka('the CloudEvents SDK', () => {
  it('recognises and validates each record of `events`', async () => {
    const skillog = cluster();
    const { id: org, admin } = await createOrg((await skillog.start(ALL_ROLES)).operator);
    const { id } = await createSkill(admin, 'echo', { scope: 'global' });

    const consumer = kafkaAt(brokers!).consumer({ groupId: skillog.topicPrefix, maxWaitTimeInMs: 100 });
    await consumer.connect();
    onTestFinished(() => consumer.disconnect());
    await consumer.subscribe({ topic: `${skillog.topicPrefix}.events`, fromBeginning: true });
    const records = [];
    await consumer.run({ eachMessage: async ({ message }) => void records.push(message) });
    await vi.waitFor(() => expect(String(records.at(-1)?.value)).toContain('SkillCreated'), 60_000);

    const events = records.map(({ key, value, headers }) => {
      // KafkaJS gives bytes where the SDK takes text.
      const texts = Object.fromEntries(Object.entries(headers).map(([name, bytes]) => [name, String(bytes)]));
      expect(texts).toEqual({ 'content-type': 'application/cloudevents+json' });
      return Kafka.toEvent({ key: String(key), value: String(value), headers: texts }) as CloudEvent;
    });
    for (const event of events) expect(event.validate()).toBe(true);
    expect(events[0]).toMatchObject({ type: 'OrgCreated', id: `${org}:1`, partitionkey: org });
    expect(events.at(-1)).toMatchObject({ subject: id, data: { template: 'echo: {{input}}' } });
  });
});
