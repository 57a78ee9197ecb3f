import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { ROWS_VERSION } from '#domain';
import { hashLine, parseRecord, partitionOf } from '#journal';
import { auditExport } from '../support/backups.js';
import { answersOf, copiesIn, derivedFiles, HARMS, startOf } from '../support/checkpoints.js';
import { Http, ok } from '../support/http.js';
import { records } from '../support/log-contract.js';
import { createOrg, createSkill } from '../support/org.js';
import { tempDir } from '../support/server.js';
import { brokers, describeKafka } from './broker.js';
import { ALL_ROLES, cluster } from './cluster.js';
import { kafkaAt } from './local-broker.js';

const stored = (name: string) => readFileSync(new URL(`../stored/${name}`, import.meta.url), 'utf8');

async function deleteTopic(topic: string) {
  const admin = kafkaAt(brokers).admin();
  await admin.connect();
  onTestFinished(() => admin.disconnect());
  await admin.deleteTopics({ topics: [topic] });
}

describeKafka('checkpoints on Kafka', () => {
  it('let each role resume, also from one shared folder, and cost a replay when they are damaged', async () => {
    const [skillog, cwd] = [cluster(), tempDir()];
    const first = await skillog.start(ALL_ROLES, { cwd });
    const { admin } = await createOrg(first.operator);
    await createSkill(admin, 'greet');
    const answers = await answersOf(admin);
    await first.stop();

    const alone = await Promise.all(ALL_ROLES.map((role) => skillog.start([role], { cwd })));
    for (const server of alone) expect(await startOf(server)).toEqual({ replayed: [], read: {} });
    expect(await ok(admin.at(alone[2].url).invoke('/greet hi'))).toMatchObject({ prompt: 'greet: hi', stale: false });
    await Promise.all(alone.map((server) => server.stop()));

    const data = join(cwd, '.skillog');
    for (const name of derivedFiles(data)) if (name !== 'history.checkpoint') HARMS.flipped(join(data, name), 0.5);
    const damaged = await skillog.start(ALL_ROLES, { cwd });
    const everyProjection = ['history', 'model', 'model-progress', 'projector', 'registry'];
    expect((await startOf(damaged)).replayed).toEqual(everyProjection);
    expect(await answersOf(admin.at(damaged.url))).toEqual(answers);
  });

  it('hold no erased text after a stop, and a rebuild sends none to `model` or `events`', async () => {
    const [skillog, cwd] = [cluster(), tempDir()];
    const first = await skillog.start(ALL_ROLES, { cwd });
    const { admin, id: org } = await createOrg(first.operator);
    const [erased, kept] = [randomUUID(), randomUUID()];
    const path = `/api/skills/${(await createSkill(admin, 'greet', { scope: 'global', template: erased })).id}`;
    await ok(admin.put(`${path}/labels/beta`, { version: 1 }));
    // These put the erasure into a later batch than the text.
    for (let i = 0; i < 30; i++) await ok(admin.patch(path, { template: `${i} ${'word '.repeat(10_000)}` }));
    await ok(admin.patch(path, { template: kept }));
    await ok(admin.delete(`${path}/labels/beta`));
    await ok(admin.post(`${path}/erase`, { versions: [1], reason: 'A test' }));

    // An erasure that lost its race erases nothing.
    const { log, values } = await skillog.openLog();
    const commits = (await values('journal')).flatMap((value) => parseRecord(value) ?? []);
    const keptHash = hashLine(
      commits.flatMap(({ bodies }) => [...bodies.values()]).find((body) => body.includes(kept)),
    );
    const loser = commits.at(-1).line.replace(/"erases":\["/, `"erases":["${keptHash}","`);
    await log.append('journal', partitionOf(org, 3), records(loser));
    const answers = await answersOf(admin);
    await first.stop();
    expect(copiesIn(join(cwd, '.skillog'), erased)).toBe(0);

    for (const topic of ['model', 'events']) await deleteTopic(`${skillog.topicPrefix}.${topic}`);
    const rebuilt = await skillog.start(ALL_ROLES, { cwd });
    expect((await startOf(rebuilt)).replayed).toEqual(['model', 'model-progress', 'projector']);
    expect(await answersOf(admin.at(rebuilt.url))).toEqual(answers);
    const again = await skillog.openLog();
    for (const topic of ['model', 'events'] as const) {
      const text = (await again.values(topic)).join();
      expect([text.includes(erased), text.includes(kept)]).toEqual([false, true]);
    }
    const seqs = (await again.values('events')).map((value) => JSON.parse(value).seq);
    expect(seqs).toEqual(commits.flatMap(({ commit }) => commit.events.map(({ seq }) => seq)));
  });

  it('open the topics of format 1, and add a model of this version without publishing again', async () => {
    const skillog = cluster();
    const { log, values } = await skillog.openLog(1);
    const journal = stored('format-1/journal.jsonl').split(/^(?=\{"format")/m);
    const oldModel = stored('format-1-model/model.jsonl').trimEnd().split('\n');
    await log.append('journal', 0, records(...journal));
    await log.append('model', 0, records(...oldModel));

    const held = JSON.parse(stored('format-1/held.json'));
    const { url } = await skillog.start(ALL_ROLES, { env: held.env });
    const admin = new Http(url, held.adminKey);
    expect(await auditExport(admin)).toBe(stored('format-1/audit.jsonl'));
    expect(await ok(admin.as(held.editorKey).invoke('/greet@old x'))).toMatchObject({
      prompt: 'First x',
      stale: false,
    });
    expect((await admin.as(held.formerKey).invoke('Hi')).status).toBe(401);

    const added = (await values('model')).slice(oldModel.length, oldModel.length + journal.length);
    const versioned = journal.map((_, offset) => ({ version: ROWS_VERSION, offset }));
    expect(added.map((value) => JSON.parse(value))).toMatchObject(versioned);
    await createSkill(admin, 'later');
    await ok(admin.invoke('/later'));
    const published = (await values('events')).map((value) => JSON.parse(value));
    expect(published.filter(({ org }) => org === 'acme').map(({ seq }) => seq)).toEqual([held.head.seq + 1]);
  });
});
