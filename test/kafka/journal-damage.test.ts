import { expect, it, onTestFinished } from 'vitest';
import { parseRecord, partitionOf } from '#journal';
import { ok } from '../support/http.js';
import { createOrg, createSkill, draft } from '../support/org.js';
import { refusalToStart } from '../support/server.js';
import { brokers, describeKafka } from './broker.js';
import { ALL_ROLES, cluster } from './cluster.js';
import { kafkaAt } from './local-broker.js';

async function kafkaClients() {
  const kafka = kafkaAt(brokers);
  const [admin, producer] = [kafka.admin(), kafka.producer()];
  await Promise.all([admin.connect(), producer.connect()]);
  onTestFinished(async () => void (await Promise.all([admin.disconnect(), producer.disconnect()])));
  return { admin, producer };
}

describeKafka('a damaged journal', () => {
  it('stops only the orgs that it must, before and after a restart', async () => {
    const skillog = cluster();
    const server = await skillog.start(ALL_ROLES);
    const [healthy, broken, newer] = await Promise.all([1, 2, 3].map(() => createOrg(server.operator)));
    await createSkill(healthy.admin, 'echo');

    const { values } = await skillog.openLog();
    const records = (await values('journal')).map(parseRecord);
    const lastOf = ({ id }) => records.findLast((record) => record?.commit.org === id);
    const after = ({ commit, hash }, changes) => {
      const [event] = commit.events.slice(-1);
      const events = [{ ...event, seq: event.seq + 1, type: 'SkillTeleported' }];
      return JSON.stringify({ ...commit, n: commit.n + 1, prev: hash, events, ...changes });
    };
    const { producer } = await kafkaClients();
    const topic = `${skillog.topicPrefix}.journal`;
    const send = (org, value) => producer.send({ topic, messages: [{ partition: partitionOf(org.id, 3), value }] });
    await send(broken, after(lastOf(broken), { prev: '0'.repeat(64) }));
    await send(newer, after(lastOf(newer), {}));
    for (const value of ['garbage', null, Buffer.from([0xff, 0]), lastOf(healthy).line]) await send(healthy, value);

    async function expectVerdicts(url: string) {
      const codes = async ({ admin }) => [
        (await admin.at(url).invoke('/echo hi')).body.code,
        (await admin.at(url).post('/api/skills', draft(`s-${crypto.randomUUID()}`))).body.code,
      ];
      expect(await codes(broken)).toEqual(['journal_broken', 'journal_broken']);
      expect(await codes(newer)).toEqual(['unavailable', 'unavailable']);
      expect(await ok(healthy.admin.at(url).invoke('/echo hi'))).toMatchObject({ prompt: 'echo: hi', stale: false });
    }
    await expectVerdicts(server.url);
    expect(server.output.stderr).toMatch(new RegExp(`"level":"error".*${broken.id}`));
    expect((await server.operator.get('/metrics')).text).toContain('role="registry",verdict="skipped"} 3');
    expect((await values('events')).join()).toContain('SkillTeleported');

    // The healthy org's partition now ends with garbage and a superseded commit.
    await server.stop();
    const restarted = await skillog.start(ALL_ROLES);
    await expectVerdicts(restarted.url);
    await createSkill(healthy.admin.at(restarted.url), 'more');
  });

  it('is refused after its partition count changed', async () => {
    const skillog = cluster();
    await (await skillog.start(['registry'])).stop();
    const { admin } = await kafkaClients();
    const topics = ['journal', 'model', 'events'].map((name) => `${skillog.topicPrefix}.${name}`);
    await admin.createPartitions({ topicPartitions: topics.map((topic) => ({ topic, count: 4 })) });
    expect(await refusalToStart({ args: skillog.flags() })).toMatch(/made with 3 partitions, and its topic now has 4/);
  });

  it.each(['projector', 'invocation'])('keeps a %s from using the model of another journal', async (role) => {
    const skillog = cluster();
    const { log } = await skillog.openLog();
    const value = JSON.stringify({ journalId: 'another', offset: 0, org: null, rows: [] });
    await log.append('model', 0, [{ key: 'k', value }]);
    expect(await refusalToStart({ args: skillog.flags('--role', role) })).toMatch(/another journal.*Delete the model/);
  });
});
