import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Journal } from '#log';
import { countStatuses, ok } from '../support/http.js';
import { expectSkills, startLoad } from '../support/load.js';
import { createOrg, createSkill, draft } from '../support/org.js';
import { refusalToStart } from '../support/server.js';
import { downloaded, sha256, upload } from '../support/skill-files.js';
import { describeKafka, describeOwnBroker, kafkaAdmin } from '../kafka/broker.js';
import { ALL_ROLES, cluster } from '../kafka/cluster.js';
import { freePort, LocalBroker } from '../kafka/local-broker.js';

const eventually = <T>(check: () => Promise<T>) => vi.waitFor(check, { timeout: 90_000, interval: 50 });

describeKafka('skillog serve on Kafka', () => {
  it('gives a slug to one of three instances that race for it, while one of them is paused', async () => {
    const skillog = cluster();
    const registries = await Promise.all([1, 2, 3].map(() => skillog.start(['registry'], { ownProcess: true })));
    const { admin } = await createOrg(registries[0].operator);
    for (let round = 0; round < 15; round++) {
      const claims = registries.map(({ url }) => admin.at(url).post('/api/skills', draft(`s${round}`)));
      // Each round stops it at a later point between receiving, deciding, appending and reading back.
      await sleep(round * 2);
      const { child } = registries[round % 3];
      child.kill('SIGSTOP');
      await Promise.all(claims.filter((_, i) => i !== round % 3));
      child.kill('SIGCONT');
      const answers = await Promise.all(claims);
      expect(countStatuses(answers)).toEqual({ 201: 1, 409: 2 });
      const winner = answers.find(({ status }) => status === 201).body;
      for (const { url } of registries) await ok(admin.at(url).get(`/api/skills/${winner.id}`));
    }
    expect(await ok(admin.get('/api/quota'))).toMatchObject({ current: 15 });
  });

  it('readies a new instance under load, stops one on SIGTERM with no failed request, and restarts it with damaged files', async () => {
    const skillog = cluster();
    const first = await skillog.start(ALL_ROLES, { ownProcess: true });
    const { admin } = await createOrg(first.operator);
    const load = startLoad(admin);
    await load.untilMore(50);

    const newcomer = await skillog.start(ALL_ROLES);
    await ok(newcomer.operator.get('/readyz'));
    await eventually(() => ok(admin.at(newcomer.url).invoke(`/${load.acknowledged.at(-1)}`)));
    await load.untilMore(50);
    expect(await first.stop('SIGTERM')).toBe(0);
    await load.ended;
    expect(load.failures).toEqual([]);
    await eventually(() => expectSkills(admin.at(newcomer.url), load.acknowledged));

    await newcomer.stop();
    for (const file of ['history.db', 'lock']) writeFileSync(join(first.cwd, '.skillog', file), 'rubbish'.repeat(1000));
    await expectSkills(admin.at((await skillog.start(ALL_ROLES, { cwd: first.cwd })).url), load.acknowledged);
  });

  it('takes writes while the model topic is deleted, ends the services that used it, and builds it anew at their restart', async () => {
    const skillog = cluster();
    const roles = ['registry', 'projector', 'invocation'];
    const [registry, projector, invocation] = await Promise.all(
      roles.map((role) => skillog.start([role], { ownProcess: true })),
    );
    const { admin, id: org } = await createOrg(registry.operator);
    await createSkill(admin, 'before');
    await eventually(() => ok(admin.at(invocation.url).invoke('/before')));

    await (await kafkaAdmin()).deleteTopics({ topics: [`${skillog.topicPrefix}.model`] });
    await createSkill(admin, 'between');
    expect(await invocation.exited).toBe(1);
    expect(invocation.output.stderr).toMatch(/model was deleted.*Restart this service/);

    // As under a supervisor: this start makes an empty topic, which the old projector must not go on with.
    const restarting = skillog.start(['registry', 'invocation']);
    expect(await projector.exited).toBe(1);
    expect(projector.output.stderr).toMatch(/model was deleted.*Restart this service/);
    await skillog.start(['projector']);
    await expectSkills(admin.at((await restarting).url), ['before', 'between']);
    const { values } = await skillog.openLog();
    expect((await values('events')).filter((value) => JSON.parse(value).id === `${org}:1`)).toHaveLength(2);
  });

  it('refuses a model that is ahead of its journal, as after the journal was put back to an older copy', async () => {
    const skillog = cluster();
    const { log } = await skillog.openLog();
    const { id: journalId } = await Journal.open(log);
    await log.append('model', 1, [{ key: 'k', value: JSON.stringify({ journalId, offset: 0, org: null, rows: [] }) }]);
    const refusal = await refusalToStart({ args: skillog.flags('--role', 'projector') });
    expect(refusal).toMatch(/model is ahead of the journal.*delete the model topic/);
  });
});

describeOwnBroker('a registry and its broker, killed together', () => {
  it('decide nothing before the registry has caught up', async () => {
    const broker = new LocalBroker(await freePort(), { 'broker.session.timeout.ms': 4000 });
    onTestFinished(() => broker.remove());
    await broker.start();
    const skillog = cluster(broker.address);
    const options = { args: ['--port', String(await freePort())], ownProcess: true };
    const registry = await skillog.start(['registry'], options);
    const { admin } = await createOrg(registry.operator, 'community');
    const [{ id }] = await Promise.all(['a', 'b', 'c'].map((slug) => createSkill(admin, slug)));
    await ok(admin.patch(`/api/skills/${id}`, { template: 'second' }));
    await Promise.all([registry.stop('SIGKILL'), broker.stop('SIGKILL')]);

    // A registry gives a broker 30 s to appear, and is then started again, as its supervisor would.
    const restart = () => skillog.start(['registry'], options);
    const starting = Promise.all([broker.start(), restart().catch(restart).catch(restart)]);
    async function firstDecision(slug: string) {
      for (; ; await sleep(5)) {
        const answer = await admin.post('/api/skills', draft(slug)).catch(() => undefined);
        if (answer && answer.status !== 503) return answer.body.code;
      }
    }
    const [decisions] = await Promise.all([Promise.all(['a', 'd'].map(firstDecision)), starting]);
    expect(decisions).toEqual(['slug_taken', 'quota_exceeded']);
    expect(await ok(admin.patch(`/api/skills/${id}`, { template: 'third' }))).toMatchObject({ version: 3 });
  }, 300_000);
});

describeOwnBroker("a skill's file, while its broker is down", () => {
  it('gets 503 and none of its bytes, and comes whole once the broker is back', async () => {
    const broker = new LocalBroker(await freePort(), { 'broker.session.timeout.ms': 4000 });
    onTestFinished(() => broker.remove());
    await broker.start();
    const { operator } = await cluster(broker.address).start(['registry']);
    const { admin } = await createOrg(operator);
    const { id } = await ok(upload(admin, draft('a'), { 'run.sh': 'echo' }));
    await broker.stop();
    expect(await downloaded(admin, id, 'run.sh')).toBe(503);
    await broker.start();
    await eventually(async () => expect(await downloaded(admin, id, 'run.sh')).toBe(sha256('echo')));
  }, 300_000);
});
