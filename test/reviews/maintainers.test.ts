import { describe, expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { createSkill, draft as bodyOf } from '../support/org.js';
import { faultPaths, refused } from '../support/problem.js';
import { approve, ask, createTeam, edit, served, setRule, TEAM } from '../support/reviews.js';
import { startServer } from '../support/server.js';

const { operator } = await startServer({ args: ['--rate-limit', '0'] });

const MAINTAINED = { scope: 'global', maintainer: 'general' };

/** Two workspaces that publish. `outsider` is an editor of `other` alone. */
async function twoTeams(approvals: number) {
  const team = await createTeam(operator, approvals);
  for (const ws of ['general', 'other']) await ok(team.admin.put(`/api/workspaces/${ws}`, { publishes: true }));
  return { ...team, outsider: await team.addMember('outsider', { other: 'editor' }) };
}

describe('a workspace that publishes', () => {
  it("lets its editors, and no other team's, create and change global skills", async () => {
    const { writer, second, viewer, outsider } = await twoTeams(0);
    const skill = await createSkill(writer, 'a', MAINTAINED);
    await edit(second, skill, { template: 'shared' });
    expect(await served(outsider, '/a', 'other')).toBe('shared');
    for (const other of [viewer, outsider]) {
      await refused(other.post('/api/skills', bodyOf('b', MAINTAINED)), 403, 'forbidden');
      for (const patch of [{ name: 'B' }, { enabled: false }, { maintainer: 'other' }, { scope: 'personal' }]) {
        await refused(other.patch(`/api/skills/${skill.id}`, patch), 403, 'forbidden');
      }
      await refused(other.delete(`/api/skills/${skill.id}`), 403, 'forbidden');
    }
    await refused(writer.post('/api/skills', bodyOf('b', { scope: 'global' })), 403, 'forbidden');

    await ok(second.delete(`/api/skills/${skill.id}`));
    await refused(outsider.post(`/api/skills/${skill.id}/restore`), 403, 'forbidden');
    expect(await ok(second.post(`/api/skills/${skill.id}/restore`))).toMatchObject(MAINTAINED);
  });

  it('goes on doing so when it is renamed, until an admin ends that', async () => {
    const { admin, writer } = await twoTeams(0);
    const skill = await createSkill(writer, 'a', MAINTAINED);
    expect(await ok(admin.put('/api/workspaces/general', { name: 'All' }))).toMatchObject({ publishes: true });
    await edit(writer, skill, { name: 'Still mine' });
    await ok(admin.put('/api/workspaces/general', { publishes: false }));
    await refused(writer.patch(`/api/skills/${skill.id}`, { name: 'No more' }), 403, 'forbidden');
    await refused(writer.delete(`/api/skills/${skill.id}`), 403, 'forbidden');
    await edit(admin, skill, { name: 'An admin still can' });
    expect(await faultPaths(admin.post('/api/skills', bodyOf('b', MAINTAINED)))).toEqual(['maintainer']);
  });

  it('lets any editor publish a skill, but only its creator take it from the team', async () => {
    const { second, writer, draft } = await twoTeams(0);
    const skill = await draft('a', 'text');
    expect(await faultPaths(second.patch(`/api/skills/${skill.id}`, { maintainer: 'general' }))).toEqual([
      'maintainer',
    ]);
    await edit(second, skill, MAINTAINED);
    await refused(second.patch(`/api/skills/${skill.id}`, { scope: 'personal' }), 403, 'forbidden');
    expect(await edit(writer, skill, { scope: 'personal' })).not.toHaveProperty('maintainer');
  });

  it('loses a skill that an admin hands to another', async () => {
    const { admin, writer, outsider } = await twoTeams(0);
    await ok(admin.put('/api/workspaces/other/members/writer', { role: 'owner' }));
    const skill = await createSkill(writer, 'a', MAINTAINED);
    await refused(writer.patch(`/api/skills/${skill.id}`, { maintainer: 'other' }), 403, 'forbidden');
    await ok(admin.delete('/api/workspaces/other/members/writer'));
    await edit(admin, skill, { maintainer: 'other' });
    await edit(outsider, skill, { name: 'Ours now' });
    await refused(writer.delete(`/api/skills/${skill.id}`), 403, 'forbidden');
  });
});

describe('a maintained skill', () => {
  it.each([
    [2, 1],
    [1, 2],
  ])('needs two approvals when its workspace asks for %i and the global rule for %i', async (team, global) => {
    const { admin, writer, second, third, outsider } = await twoTeams(team);
    await setRule(admin, global, 'global');
    const review = await ask(writer, await createSkill(writer, 'a', { ...MAINTAINED, template: 'shared' }));
    await refused(approve(outsider, review), 403, 'forbidden');
    await ok(approve(second, review));
    expect(await served(outsider, '/a', 'other')).toBeUndefined();
    await ok(approve(third, review));
    expect(await served(outsider, '/a', 'other')).toBe('shared');
  });

  it('is covered by a rule that is set on its workspace', async () => {
    const { admin, writer, outsider } = await twoTeams(0);
    const skill = await createSkill(writer, 'a', { ...MAINTAINED, template: 'before' });
    await setRule(admin, 1);
    await edit(writer, skill, { template: 'after' });
    expect(await served(outsider, '/a', 'other')).toBe('before');
  });

  it('keeps its approvals under an equal rule, and not under a stricter one', async () => {
    const { admin, writer, viewer, draft, publish } = await twoTeams(1);
    const [kept, lost, handed] = await Promise.all(
      ['kept', 'lost', 'handed'].map((slug) => draft(slug, slug).then(publish)),
    );
    for (const skill of [kept, handed]) await edit(writer, skill, MAINTAINED);
    await setRule(admin, 2, 'workspaces/other');
    await edit(admin, handed, { maintainer: 'other' });
    await setRule(admin, 2, 'global');
    await edit(writer, lost, MAINTAINED);
    const prompts = () => Promise.all(['/kept', '/lost', '/handed'].map((message) => served(viewer, message)));
    expect(await prompts()).toEqual(['kept', undefined, undefined]);
    await refused(writer.put(`/api/skills/${lost.id}/labels/live`, { version: 1 }), 409, 'review_required');

    await edit(writer, lost, TEAM);
    await ok(writer.put(`/api/skills/${lost.id}/labels/live`, { version: 1 }));
    expect(await prompts()).toEqual(['kept', 'lost', undefined]);
  });
});
