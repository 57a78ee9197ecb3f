import { describe, expect, it } from 'vitest';
import { Http, listAll, ok } from '../support/http.js';
import { createSkill } from '../support/org.js';
import { refused } from '../support/problem.js';
import { createTeam, edit, served, setRule, TEAM } from '../support/reviews.js';
import { startServer } from '../support/server.js';
import { upload } from '../support/skill-files.js';

const { operator } = await startServer({ args: ['--rate-limit', '0'] });

const pin = (caller: Http, slug: string, version: number) =>
  caller.post('/api/workspaces/general/invoke', { skillCall: { slug, version } });
const label = (editor: Http, { id }, name: string, version: number) =>
  editor.put(`/api/skills/${id}/labels/${name}`, { version });
const rollBack = (editor: Http, { id }, version: number) => editor.post(`/api/skills/${id}/rollback`, { version });

describe('setting a rule', () => {
  it('approves what is served and labelled, and nothing else', async () => {
    const { admin, writer, viewer, draft } = await createTeam(operator, 0);
    const skill = await draft('a', 'old');
    await edit(writer, skill, { template: 'beta' });
    await ok(label(writer, skill, 'beta', 2));
    await edit(writer, skill, { template: 'served' });
    const disabled = await draft('off', 'never served', { enabled: false });
    expect(await setRule(admin, 1)).toEqual({ scope: 'workspace', workspaceId: 'general', approvals: 1 });

    await edit(writer, skill, { template: 'draft' });
    expect([await served(viewer, '/a'), await served(viewer, '/a@beta')]).toEqual(['served', 'beta']);
    await refused(label(admin, skill, 'live', 1), 409, 'review_required');
    await ok(writer.delete(`/api/skills/${skill.id}/labels/beta`));
    await ok(label(writer, skill, 'live', 2));
    expect(await served(viewer, '/a')).toBe('beta');
    await edit(writer, disabled, { enabled: true });
    expect(await served(viewer, '/off')).toBeUndefined();
  });

  it('covers more skills than one commit can label', async () => {
    const { admin, viewer, draft } = await createTeam(operator, 0);
    const slugs = Array.from({ length: 20 }, (_, i) => `s${i}`);
    await Promise.all(slugs.map((slug) => draft(slug, `${slug} `.repeat(6000))));
    await setRule(admin, 2);
    expect(await listAll(viewer, '/api/workspaces/general/palette')).toHaveLength(slugs.length);
  });

  it.each([-1, 6, 1.5, '1', null])('refuses %j approvals', async (approvals) => {
    const { admin } = await createTeam(operator, 0);
    await refused(admin.put('/api/review-rules/global', { approvals }), 400, 'invalid_request');
  });

  it('to 0 serves a skill that waited, and finds it in a search', async () => {
    const { admin, viewer, draft } = await createTeam(operator);
    await draft('a', 'waited', { description: 'Zebra' });
    const found = async () => (await ok(viewer.get('/api/workspaces/general/palette?q=zebra'))).items.length;
    expect(await found()).toBe(0);
    await setRule(admin, 0);
    expect([await served(viewer, '/a'), await found()]).toEqual(['waited', 1]);
  });

  it('higher keeps what is live, but not what had fewer approvals before', async () => {
    const { admin, writer, viewer, draft, publish } = await createTeam(operator);
    const skill = await publish(await draft('a', 'first'));
    await publish(await edit(writer, skill, { template: 'second' }));
    await setRule(admin, 2);
    expect(await served(viewer, '/a')).toBe('second');
    expect((await refused(rollBack(writer, skill, 1), 409, 'review_required')).detail).toContain('met a rule of 1');
  });

  it('shows in time travel from that point on', async () => {
    const { admin, draft } = await createTeam(operator, 0);
    await draft('a', 'text');
    const seqOf = async (approvals) =>
      (await admin.put('/api/review-rules/workspaces/general', { approvals })).headers.get('skillog-seq');
    const points = [await seqOf(0), await seqOf(2), await seqOf(0)];
    await draft('b', 'later');
    const at = async (seq) => (await ok(admin.get(`/api/skills?slug=a&asOf=${seq}`))).items[0].approvalsNeeded;
    expect(await Promise.all(points.map(at))).toEqual([undefined, 2, undefined]);
  });
});

it('a pinned version can be called until the content changes, whatever settings do', async () => {
  const { writer, viewer, draft } = await createTeam(operator, 0);
  const skill = await draft('a', 'text');
  for (const patch of [{ enabled: false }, { enabled: true }, { deprecated: 'Use /b' }])
    await edit(writer, skill, patch);
  expect(await ok(pin(viewer, 'a', 1))).toMatchObject({ skill: { version: 1 }, warnings: [{ code: 'deprecated' }] });
  await refused(pin(viewer, 'a', 5), 404, 'not_found');
  await edit(writer, skill, { template: 'changed' });
  for (const version of [1, 4]) await refused(pin(viewer, 'a', version), 404, 'not_found');
});

describe('under a rule', () => {
  it('a new skill cannot be called, and hides no wider one', async () => {
    const { admin, writer, viewer, draft, publish } = await createTeam(operator);
    await createSkill(admin, 'a', { scope: 'global', template: 'global' });
    const skill = await draft('a', 'new');
    expect(skill).toMatchObject({ approvalsNeeded: 1, warnings: [{ code: 'review_required' }, expect.anything()] });
    expect([await served(viewer, '/a'), await served(writer, '/a')]).toEqual(['global', 'global']);
    expect((await ok(pin(writer, 'a', 1))).prompt).toBe('global');
    await publish(skill);
    expect(await served(viewer, '/a')).toBe('new');
  });

  it('only those who can edit a skill can call its draft', async () => {
    const { writer, viewer, keyFor, draft, publish } = await createTeam(operator);
    const skill = await draft('a', 'first');
    expect((await ok(pin(writer, 'a', 1))).prompt).toBe('first');
    await refused(pin(viewer, 'a', 1), 404, 'not_found');
    await edit(writer, await publish(skill), { template: 'draft' });
    expect((await ok(pin(writer, 'a', 2))).prompt).toBe('draft');
    for (const caller of [viewer, await keyFor({ userId: 'writer', readOnly: true })]) {
      await refused(pin(caller, 'a', 2), 404, 'not_found');
      expect((await ok(pin(caller, 'a', 1))).prompt).toBe('first');
    }
  });

  it('a viewer reads no draft, and an editor gets its files only by asking for its version', async () => {
    const { writer, viewer, draft, publish } = await createTeam(operator);
    const { id } = await publish(await draft('a', 'approved'));
    await ok(upload(writer, { template: 'zebra', description: 'zebra', note: 'zebra' }, { 'zebra.txt': 'zebra' }, id));
    const waiting = await draft('b', 'zebra');

    const paths = ['', '/versions', '/diff', '/files', '/files/SKILL.md'].map((path) => `/api/skills/${id}${path}`);
    for (const path of [...paths, '/api/skills', '/api/feed']) {
      const { status, text } = await viewer.get(path);
      expect([status, text], path).toEqual([200, expect.not.stringContaining('zebra')]);
    }
    for (const path of ['/versions/2', '/diff?to=2', '/files?version=2', '/archive?version=2', '/files/zebra.txt']) {
      await refused(viewer.get(`/api/skills/${id}${path}`), 404, 'not_found');
    }
    expect((await ok(viewer.get('/api/skills?q=zebra'))).items).toEqual([]);
    expect((await ok(viewer.post(`/api/skills/${id}/test`, {}))).prompt).toBe('approved');
    await refused(viewer.post(`/api/skills/${id}/test`, { version: 2 }), 404, 'not_found');
    await refused(viewer.get(`/api/skills/${waiting.id}`), 404, 'not_found');

    expect((await ok(writer.get(`/api/skills/${id}/files`))).version).toBe(1);
    expect((await writer.get(`/api/skills/${id}/files/zebra.txt?version=2`)).text).toBe('zebra');
    await refused(writer.get(`/api/skills/${waiting.id}/archive`), 409, 'review_required');
  });

  it('labels and rollbacks go only to approved content, for admins too', async () => {
    const { admin, writer, viewer, draft, publish } = await createTeam(operator);
    const skill = await publish(await draft('a', 'first'));
    await edit(writer, skill, { template: 'rejected' });
    await publish(await edit(writer, skill, { template: 'third' }));
    for (const name of ['live', 'beta']) await refused(label(admin, skill, name, 2), 409, 'review_required');
    await refused(rollBack(admin, skill, 2), 409, 'review_required');
    await refused(admin.delete(`/api/skills/${skill.id}/labels/live`), 409, 'review_required');

    expect(await ok(rollBack(writer, skill, 1))).toMatchObject({ version: 4, labels: { live: 4 } });
    expect(await served(viewer, '/a')).toBe('first');
    const retyped = await edit(writer, skill, { template: 'third' });
    const versions = await listAll(writer, `/api/skills/${skill.id}/versions`);
    expect(versions.map(({ approved }) => approved)).toEqual([true, false, true, true, true]);
    await ok(label(writer, skill, 'live', retyped.version));
    expect(await served(viewer, '/a')).toBe('third');
  });

  it('disabling, deprecating, deleting and restoring need no review, and publish no draft', async () => {
    const { writer, viewer, draft, publish } = await createTeam(operator);
    const skill = await publish(await draft('a', 'approved'));
    await edit(writer, skill, { enabled: false });
    expect(await served(viewer, '/a')).toBeUndefined();
    const { version, warnings } = await edit(writer, skill, { enabled: true, deprecated: 'Use /b' });
    const waits = expect.objectContaining({ code: 'review_required' });
    expect(warnings).not.toContainEqual(waits);
    expect((await ok(pin(viewer, 'a', version))).prompt).toBe('approved');
    await edit(writer, skill, { template: 'draft' });
    for (const patch of [{ deprecated: 'Use /c' }, { deprecated: 'Use /b', template: 'approved' }]) {
      expect((await edit(writer, skill, patch)).warnings).not.toContainEqual(waits);
    }
    expect((await edit(writer, skill, { template: 'draft' })).warnings).toContainEqual(waits);
    await ok(writer.delete(`/api/skills/${skill.id}`));
    await ok(writer.post(`/api/skills/${skill.id}/restore`));
    expect(await ok(viewer.get(`/api/skills/${skill.id}`))).toMatchObject({
      template: 'approved',
      deprecated: 'Use /b',
    });
  });

  it('a skill that is moved in, or was deleted before the rule, loses its labels', async () => {
    const { admin, writer, viewer, draft } = await createTeam(operator, 0);
    const [deleted, personal] = [await draft('deleted', 'text'), await createSkill(writer, 'personal')];
    for (const skill of [deleted, personal]) await ok(label(writer, skill, 'live', 1));
    await ok(writer.delete(`/api/skills/${deleted.id}`));
    await setRule(admin, 1);
    expect((await ok(writer.post(`/api/skills/${deleted.id}/restore`))).labels).toEqual({});
    expect((await edit(writer, personal, TEAM)).labels).toEqual({});
    expect(await listAll(viewer, '/api/workspaces/general/palette')).toEqual([]);
  });

  it('a trip through the personal scope brings back only what was approved', async () => {
    const { writer, viewer, draft, publish } = await createTeam(operator);
    const skill = await publish(await draft('a', 'approved'));
    await edit(writer, skill, { scope: 'personal' });
    await ok(label(writer, skill, 'kept', 1));
    await ok(label(writer, skill, 'live', (await edit(writer, skill, { template: 'smuggled' })).version));
    const { labels, warnings } = await edit(writer, skill, TEAM);
    expect([labels, warnings[0].message]).toEqual([{ kept: 1 }, expect.stringContaining('live is set to version 2')]);
    expect(await served(viewer, '/a')).toBeUndefined();
    await ok(rollBack(writer, skill, 1));
    expect(await served(viewer, '/a')).toBe('approved');
  });
});
