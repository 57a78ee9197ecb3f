import { expect, test } from 'vitest';
import { ok } from '../support/http.js';
import { createOrg, createSkill, draft } from '../support/org.js';
import { refused } from '../support/problem.js';
import { startServer } from '../support/server.js';

const { operator } = await startServer();

async function fullOrg() {
  const { id, admin, addMember } = await createOrg(operator, 'community');
  const ana = await addMember('ana');
  const own = await createSkill(ana, 'own', { enabled: false });
  const shared = await createSkill(ana, 'shared', { scope: 'workspace', workspaceId: 'general' });
  await createSkill(admin, 'wide', { scope: 'global' });
  return { id, admin, addMember, ana, own, shared };
}

test('a fourth skill is refused, with the ways out', async () => {
  const { id, ana, own, shared, addMember } = await fullOrg();
  const quota = { feature: 'max_skills', tier: 'community', current: 3, limit: 3 };
  expect(await ok(ana.get('/api/quota'))).toEqual(quota);

  const problem = await refused(ana.post('/api/skills', draft('more')), 402, 'quota_exceeded');
  expect(problem).toMatchObject({ ...quota, detail: expect.stringContaining(`skillog org set-tier ${id} enterprise`) });
  expect(problem.deletable).toEqual([own, shared].map(({ id, slug }) => ({ id, slug })));
  const bo = await addMember('bo');
  expect((await refused(bo.post('/api/skills', draft('more')), 402, 'quota_exceeded')).deletable).toEqual([]);
});

test('deleting a skill or removing its owner makes room, and other orgs have their own', async () => {
  const { admin, ana, shared } = await fullOrg();
  await fullOrg();
  await ok(ana.delete(`/api/skills/${shared.id}`));
  await createSkill(admin, 'one');
  await ok(admin.delete('/api/members/ana'));
  await createSkill(admin, 'two');
  await refused(admin.post('/api/skills', draft('three')), 402, 'quota_exceeded');
});

test('an upgrade lifts the limit, and after a downgrade everything but a create works', async () => {
  const { id, ana, own } = await fullOrg();
  await ok(operator.patch(`/api/orgs/${id}`, { tier: 'enterprise' }));
  await createSkill(ana, 'fourth');
  expect(await ok(ana.get('/api/quota'))).toMatchObject({ tier: 'enterprise', current: 4, limit: null });

  await ok(operator.patch(`/api/orgs/${id}`, { tier: 'community' }));
  await ok(ana.patch(`/api/skills/${own.id}`, { enabled: true, scope: 'workspace', workspaceId: 'general' }));
  expect((await ok(ana.invoke('/own x'))).prompt).toBe('own: x');
  const problem = await refused(ana.post('/api/skills', draft('fifth')), 402, 'quota_exceeded');
  expect(problem).toMatchObject({ current: 4, limit: 3 });
});
