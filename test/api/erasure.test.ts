import { expect, test } from 'vitest';
import { listAll, ok } from '../support/http.js';
import { createOrg, createSkill, draft } from '../support/org.js';
import { faultPaths, refused } from '../support/problem.js';
import { startServer } from '../support/server.js';
import { openStream } from '../support/stream.js';

const reason = 'Held personal data';

test('erased text is in no answer, before or after a restart', async () => {
  const server = await startServer();
  const { admin, addMember } = await createOrg(server.operator);
  const member = await addMember('ana');
  const zebra = { name: 'Zebra', description: 'Zebra', note: 'Zebra', defaultParams: { input: 'Zebra' } };
  const first = draft('greet', { ...zebra, template: 'Zebra {{input}}', scope: 'global' });
  const clean = { name: 'Horse', description: 'Horse', template: 'Horse', defaultParams: {} };
  const retrying = (key) => admin.with({ 'idempotency-key': key });

  const { id } = await ok(retrying('create').post('/api/skills', first));
  const path = `/api/skills/${id}`;
  const writes = {
    label: (http) => http.put(`${path}/labels/old`, { version: 1 }),
    patch: (http) => http.patch(path, { template: 'Zebra again' }),
    rollback: (http) => http.post(`${path}/rollback`, { version: 1, note: 'Zebra' }),
    delete: (http) => http.delete(path),
    restore: (http) => http.post(`${path}/restore`),
    clean: (http) => http.patch(path, clean),
    unlabel: (http) => http.delete(`${path}/labels/old`),
  };
  for (const [key, write] of Object.entries(writes)) await ok(write(retrying(key)));
  const head = await ok(admin.get('/api/audit/head'));
  await ok(admin.post(`${path}/erase`, { versions: [1, 2, 3, 4], reason }));

  async function expectGone(url: string) {
    const [root, ana] = [admin.at(url), member.at(url)];
    const again = (key) => retrying(key).at(url);
    for (const route of ['versions/1', 'versions/4', 'diff', 'diff?from=5&to=2']) {
      await refused(ana.get(`${path}/${route}`), 410, 'erased');
    }
    for (const route of ['test', 'rollback'])
      await refused(root.post(`${path}/${route}`, { version: 1 }), 410, 'erased');
    await refused(root.put(`${path}/labels/new`, { version: 1 }), 410, 'erased');
    await refused(again('create').post('/api/skills', first), 410, 'erased');
    const versions = await listAll(ana, `${path}/versions`);
    expect(versions.map(({ erased }) => erased)).toEqual([true, true, true, true, undefined]);

    const lists = ['events', 'feed', 'feed?view=published', 'audit/export', 'skills?deleted=true'];
    const pasts = Array.from({ length: head.seq }, (_, seq) => `skills?asOf=${seq + 1}`);
    const answers = [
      ...(await Promise.all([...lists, ...pasts].map((route) => root.get(`/api/${route}`)))),
      await ana.get('/api/feed'),
    ];
    expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([200]));
    for (const [key, write] of Object.entries(writes)) answers.push(await write(again(key)));
    const streamed = await (await openStream(root, '/api/events')).untilCount(head.seq + 1);
    const everything = JSON.stringify([versions, streamed, answers.map(({ text }) => text)]);
    expect(everything).toContain('Horse');
    expect(everything).not.toContain('Zebra');
    expect(streamed.at(-1)).toMatchObject({ type: 'SkillErased', actor: 'root', data: { reason } });
    expect((await ok(ana.invoke('/greet'))).prompt).toBe('Horse');
  }

  await expectGone(server.url);
  await server.stop();
  await expectGone((await startServer({ cwd: server.cwd })).url);
});

test('only the named versions go, and only if none is in use', async () => {
  const { admin } = await createOrg((await startServer()).operator);
  const path = `/api/skills/${(await createSkill(admin, 'greet')).id}`;
  const erase = (versions, why = reason) => admin.post(`${path}/erase`, { versions, reason: why });
  for (const name of ['Two', 'Three']) await ok(admin.patch(path, { name }));
  await ok(admin.put(`${path}/labels/beta`, { version: 2 }));

  for (const used of [2, 3]) await refused(erase([1, used]), 409, 'in_use');
  await refused(erase([1, 4]), 404, 'not_found');
  expect(await faultPaths(erase([], ' '))).toEqual(['versions', 'reason']);
  await ok(admin.get(`${path}/versions/1`));

  for (const status of [204, 204]) expect((await erase([1])).status).toBe(status);
  expect((await ok(admin.get(`${path}/versions/2`))).template).toBe('greet: {{input}}');
  expect(await listAll(admin, '/api/events?type=SkillErased')).toHaveLength(1);

  await ok(admin.delete(path));
  await ok(erase([2, 3]));
  await refused(admin.post(`${path}/restore`), 410, 'erased');
  expect(await listAll(admin, '/api/skills?deleted=true')).toEqual([]);
});
