import { describe, expect, it } from 'vitest';
import { eventually, expectArrived } from '../support/following.js';
import { type Http, listAll, ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { refused } from '../support/problem.js';
import { approve, ask, createTeam, edit, served, setRule } from '../support/reviews.js';
import { startServer } from '../support/server.js';
import { downloaded, sha256, upload } from '../support/skill-files.js';

const { operator } = await startServer({ args: ['--rate-limit', '0'] });

async function following() {
  const [publisher, follower] = [await createTeam(operator, 0), await createOrg(operator)];
  const { url, key } = publisher.viewer;
  await ok(operator.post(`/api/orgs/${follower.id}/subscriptions`, { url, key }));
  const viewer = await follower.addMember('viewer', { general: 'viewer' });
  const share = (slug: string, template: string) => createSkill(publisher.admin, slug, { scope: 'global', template });
  return { publisher, from: publisher.admin, admin: follower.admin, viewer, share };
}

/** The inbox, once it holds reviews of exactly these versions. */
const inbox = (admin: Http, ...versions: number[]) =>
  eventually(async () => {
    const reviews = await listAll(admin, '/api/reviews?state=open');
    expect(reviews.map(({ version }) => version)).toEqual(versions);
    return reviews;
  });

const expectServed = (viewer: Http, prompt: string | undefined) =>
  eventually(async () => expect(await served(viewer, '/a')).toBe(prompt));

describe('a follower with a global rule', () => {
  it('holds a new skill and each change, files too, until an admin approves', async () => {
    const { from, admin, viewer, share } = await following();
    await setRule(admin, 1, 'global');
    const original = await share('a', 'first');
    const [review] = await inbox(admin, 1);
    const fork = () => viewer.post(`/api/skills/${review.skillId}/fork`, { slug: 'mine' });
    expect(review).toMatchObject({ requestedBy: 'system', writers: [], canApprove: true });
    expect(await served(viewer, '/a')).toBeUndefined();
    await refused(fork(), 409, 'review_required');
    await refused(approve(viewer, review), 403, 'forbidden');
    await ok(approve(admin, review));

    await edit(from, original, { template: 'second' });
    const [replaced] = await inbox(admin, 2);
    await ok(upload(from, { template: 'third' }, { 'run.sh': 'echo' }, original.id));
    const [latest] = await inbox(admin, 3);
    await refused(approve(admin, replaced), 409, 'review_closed');
    expect([await served(viewer, '/a'), (await ok(fork())).template]).toEqual(['first', 'first']);
    expect(await downloaded(viewer, review.skillId, 'run.sh', 3)).toBe(404);
    await ok(approve(admin, latest));
    expect(await served(viewer, '/a')).toBe('third');
    expect(await downloaded(viewer, review.skillId, 'run.sh')).toBe(sha256('echo'));
  });

  it("passes on the publisher's disables, deprecations and deletes at once", async () => {
    const { from, admin, viewer, share } = await following();
    const original = await share('a', 'first');
    await expectServed(viewer, 'first');
    await setRule(admin, 1, 'global');
    await edit(from, original, { template: 'held', enabled: false });
    await expectServed(viewer, undefined);
    await edit(from, original, { enabled: true, deprecated: 'Use /b' });
    await expectServed(viewer, 'first');
    const [{ skillId }] = await inbox(admin, 2);
    expect((await ok(viewer.get(`/api/skills/${skillId}`))).deprecated).toBe('Use /b');
    await ok(from.delete(`/api/skills/${original.id}`));
    await expectServed(viewer, undefined);
    await inbox(admin);
  });

  it('lets one admin undo a rejection, and go back to an approved version', async () => {
    const { from, admin, viewer, share } = await following();
    const original = await share('a', 'first');
    await expectServed(viewer, 'first');
    await setRule(admin, 1, 'global');
    await edit(from, original, { template: 'second' });
    const [{ id, skillId }] = await inbox(admin, 2);
    const label = (name: string, version: number) => admin.put(`/api/skills/${skillId}/labels/${name}`, { version });
    await ok(admin.post(`/api/reviews/${id}/reject`));
    await refused(label('live', 2), 409, 'review_required');
    await ok(approve(admin, await ask(admin, { id: skillId, version: 2 })));
    expect(await served(viewer, '/a')).toBe('second');
    await refused(label('beta', 1), 400, 'read_only_skill');
    await ok(label('live', 1));
    expect(await served(viewer, '/a')).toBe('first');
    await inbox(admin, 2);
  });

  it('asks no more about a change that was rejected or taken back, and lets go when the rule is lifted', async () => {
    const { from, admin, viewer, share } = await following();
    const original = await share('a', 'first');
    await expectServed(viewer, 'first');
    await setRule(admin, 1, 'global');
    await edit(from, original, { template: 'taken back' });
    await inbox(admin, 2);
    await edit(from, original, { template: 'first' });
    await inbox(admin);

    await edit(from, original, { template: 'rejected' });
    const [{ id }] = await inbox(admin, 4);
    await ok(admin.post(`/api/reviews/${id}/reject`));
    await share('b', 'a later change');
    expect(await inbox(admin, 1)).toMatchObject([{ slug: 'b' }]);
    expect(await served(viewer, '/a')).toBe('first');

    await setRule(admin, 0, 'global');
    await expectServed(viewer, 'rejected');
    await inbox(admin);
    await edit(from, original, { template: 'unheld' });
    await expectServed(viewer, 'unheld');
  });
});

it("a publisher's rule keeps its drafts from followers, until they are approved or the rule is lifted", async () => {
  const { publisher, from, admin, share } = await following();
  const approver = await publisher.addAdmin('approver');
  await setRule(from, 1, 'global');
  await share('waits', 'waited');
  const skill = await share('a', 'approved');
  const review = await ask(from, skill);
  await edit(from, skill, { template: 'draft' });
  await ok(approve(approver, review));
  await expectArrived(admin, { a: 'approved' });
  await setRule(from, 0, 'global');
  await expectArrived(admin, { a: 'approved', waits: 'waited' });
});
