import { expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { startServer } from '../support/server.js';

it('forks a deleted skill only for those who could restore it, and never once it is erased', async () => {
  const { admin, addMember } = await createOrg((await startServer()).operator);
  const [ana, bo] = [await addMember('ana'), await addMember('bo')];
  const [viewer, outsider] = [await addMember('vic', { general: 'viewer' }), await addMember('out', {})];
  const team = await createSkill(ana, 'team', { scope: 'workspace', workspaceId: 'general' });
  const own = await createSkill(ana, 'own');
  for (const { id } of [team, own]) await ok(ana.delete(`/api/skills/${id}`));
  const statuses = ({ id }: { id: string }) =>
    Promise.all([admin, bo, viewer, outsider].map(async (it) => (await it.post(`/api/skills/${id}/fork`, {})).status));

  expect(await statuses(team)).toEqual([201, 201, 404, 404]);
  expect(await statuses(own)).toEqual([201, 404, 404, 404]);
  await ok(admin.post(`/api/skills/${team.id}/erase`, { versions: [1], reason: 'Asked to' }));
  expect(await statuses(team)).toEqual([404, 404, 404, 404]);
});
