import { randomBytes } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { listAll, ok } from '../support/http.js';
import { createSkill } from '../support/org.js';
import { refused } from '../support/problem.js';
import { approve, ask, createTeam, edit, served, setRule, TEAM } from '../support/reviews.js';
import { startServer } from '../support/server.js';

const { operator } = await startServer({ args: ['--rate-limit', '0'] });

describe('a review', () => {
  it('moves `live` to exactly its version with the last approval, in the same commit', async () => {
    const { admin, writer, second, third, viewer, draft } = await createTeam(operator, 2);
    const skill = await draft('a', 'reviewed');
    const review = await ok(writer.post(`/api/skills/${skill.id}/reviews`, { version: 1, note: 'Please' }));
    expect(review).toMatchObject({ state: 'open', note: 'Please', writers: ['writer'], approvalsNeeded: 2 });
    await edit(second, skill, { template: 'later draft' });

    expect(await ok(second.post(`/api/reviews/${review.id}/approve`, { note: 'Fine' }))).toMatchObject({
      state: 'open',
      approvals: [{ userId: 'second', note: 'Fine' }],
    });
    await refused(approve(second, review), 409, 'already_exists');
    expect(await served(viewer, '/a')).toBeUndefined();

    const before = await ok(admin.get('/api/audit/head'));
    expect(await ok(approve(third, review))).toMatchObject({ state: 'approved', liveVersion: 1 });
    expect(await ok(admin.get('/api/audit/head'))).toMatchObject({ n: before.n + 1, seq: before.seq + 2 });
    expect(await served(viewer, '/a')).toBe('reviewed');
  });

  it('ends when it is rejected, withdrawn or replaced, or its skill is moved or deleted', async () => {
    const { writer, second, third, draft } = await createTeam(operator, 2);
    const skill = await draft('a', 'text');
    const endings = [
      ['rejected', ({ id }) => ok(second.post(`/api/reviews/${id}/reject`, { note: 'No' }))],
      ['withdrawn', ({ id }) => ok(writer.post(`/api/reviews/${id}/withdraw`))],
      ['replaced', () => ask(writer, skill)],
      ['withdrawn', () => edit(writer, skill, { scope: 'personal' }).then(() => edit(writer, skill, TEAM))],
      ['withdrawn', () => ok(writer.delete(`/api/skills/${skill.id}`))],
    ] as const;
    for (const [state, end] of endings) {
      const review = await ask(writer, skill);
      expect((await ok(approve(second, review))).approvals).toHaveLength(1);
      await refused(second.post(`/api/reviews/${review.id}/withdraw`), 403, 'forbidden');
      await end(review);
      expect((await ok(writer.get(`/api/reviews/${review.id}`))).state).toBe(state);
      await refused(approve(third, review), 409, 'review_closed');
    }
    expect(await listAll(writer, '/api/reviews?state=open')).toEqual([]);
    expect(await listAll(writer, '/api/reviews?state=rejected')).toMatchObject([{ closed: { note: 'No' } }]);
  });

  it('is listed, newest first and page by page, for those who can edit its skill', async () => {
    const { writer, second, viewer, addMember, draft } = await createTeam(operator);
    const reviews = [];
    for (const slug of ['a', 'b', 'c']) reviews.unshift(await ask(writer, await draft(slug, slug)));
    for (const filter of ['state=open&', '']) {
      const first = await ok(second.get(`/api/reviews?${filter}limit=2`));
      const rest = await ok(second.get(`/api/reviews?${filter}limit=2&cursor=${first.next}`));
      expect([...first.items, ...rest.items].map(({ id }) => id)).toEqual(reviews.map(({ id }) => id));
      expect(rest.next).toBeNull();
      expect(await listAll(second, `/api/reviews?${filter}skillId=${reviews[1].skillId}`)).toMatchObject([
        { slug: 'b' },
      ]);
      for (const other of [viewer, await addMember('outsider', {})]) {
        expect((await ok(other.get(`/api/reviews?${filter}`))).items).toEqual([]);
      }
    }
  });

  it('can be finished by one of its approvers once the rule is lowered', async () => {
    const { admin, writer, second, draft } = await createTeam(operator, 2);
    const review = await ask(writer, await draft('a', 'text'));
    await ok(approve(second, review));
    await setRule(admin, 1);
    expect(await ok(approve(second, review))).toMatchObject({ state: 'approved', approvals: [{ userId: 'second' }] });
  });

  it('needs one approval where there is no rule, and none can be asked for a personal skill', async () => {
    const { writer, viewer, draft, publish } = await createTeam(operator, 0);
    await edit(writer, await publish(await draft('a', 'approved')), { template: 'draft' });
    expect(await served(viewer, '/a')).toBe('approved');
    const { id } = await createSkill(writer, 'mine');
    await refused(writer.post(`/api/skills/${id}/reviews`, { version: 1 }), 400, 'invalid_request');
  });

  it('shows approvers a version from before the skill was shared', async () => {
    const { writer, second, viewer, publish } = await createTeam(operator);
    const skill = await createSkill(writer, 'a', { template: 'older' });
    await edit(writer, skill, { template: 'newer', ...TEAM });
    await refused(second.get(`/api/skills/${skill.id}/versions/1`), 403, 'forbidden');
    await publish(skill);
    expect(await served(viewer, '/a')).toBe('older');
  });

  it('is opened once for one Idempotency-Key', async () => {
    const { writer, draft } = await createTeam(operator);
    const [skill, retrying] = [await draft('a', 'text'), writer.with({ 'idempotency-key': 'once' })];
    expect(await ask(retrying, skill)).toEqual(await ask(retrying, skill));
  });

  it('takes no secret in a note, and loses its notes with its version', async () => {
    const { admin, writer, second, draft } = await createTeam(operator);
    const skill = await draft('a', 'text');
    const request = (note: string) => writer.post(`/api/skills/${skill.id}/reviews`, { version: 1, note });
    await refused(request(`ghp_${randomBytes(18).toString('hex')}`), 400, 'secret_in_template');
    const { id } = await ok(request('zebra'));
    await edit(writer, skill, { template: 'later' });
    const erase = () => admin.post(`/api/skills/${skill.id}/erase`, { versions: [1], reason: 'A leak' });
    await refused(erase(), 409, 'in_use');
    await ok(second.post(`/api/reviews/${id}/reject`, { note: 'zebra' }));
    await ok(erase());
    expect(await ok(writer.get(`/api/reviews/${id}`))).toMatchObject({ note: null, closed: { note: null } });
    expect((await admin.get('/api/audit/export')).text).not.toContain('zebra');
  });

  it('of a new skill is compared with an empty one, which breaks no caller', async () => {
    const { second, draft } = await createTeam(operator);
    const { id } = await draft('a', 'line {{input}}', {
      inputSchema: { type: 'object', properties: { input: { type: 'string' } }, required: ['input'] },
    });
    const diff = await ok(second.get(`/api/skills/${id}/diff?from=0&to=1`));
    expect(diff).toMatchObject({ from: 0, diff: expect.stringContaining('+line'), breaking: false });
  });
});

describe('an approver', () => {
  const expectBarred = async (approver, review) => {
    const { detail } = await refused(approve(approver, review), 403, 'forbidden');
    expect(await ok(approver.get(`/api/reviews/${review.id}`))).toMatchObject({ canApprove: false, whyNot: detail });
  };

  it('neither asked nor wrote any version since `live`', async () => {
    const { admin, writer, second, third, addMember, draft, publish } = await createTeam(operator);
    const skill = await publish(await draft('a', 'approved'));
    const fourth = await addMember('fourth');
    await edit(second, skill, { description: 'Changed earlier' });
    await edit(writer, skill, { deprecated: 'A setting is not content' });
    const review = await ask(fourth, await edit(third, skill, { template: 'Changed later' }));
    await edit(admin, skill, { template: 'Not under review' });
    expect(review.writers).toEqual(['third', 'second']);
    for (const involved of [second, third, fourth]) await expectBarred(involved, review);
    await ok(approve(writer, review));
  });

  it('did not write the version that a rollback brought back', async () => {
    const { admin, writer, second, third, draft } = await createTeam(operator, 0);
    const skill = await draft('a', 'by the writer');
    await edit(second, skill, { template: 'by the second' });
    await ok(second.put(`/api/skills/${skill.id}/labels/live`, { version: 2 }));
    const rolledBack = await ok(third.post(`/api/skills/${skill.id}/rollback`, { version: 1 }));
    await ok(second.put(`/api/skills/${skill.id}/labels/live`, { version: 2 }));
    await setRule(admin, 1);
    await expectBarred(writer, await ask(third, rolledBack));
  });

  it('is no service key, and did not issue one that saved the change, even if that is revoked', async () => {
    const { admin, writer, second, addAdmin, draft } = await createTeam(operator);
    const issuer = await addAdmin('issuer');
    const { id, key } = await ok(issuer.post('/api/keys', { service: true, name: 'pipeline' }));
    const actingFor = (user: string) => admin.as(key).with({ 'on-behalf-of': user });
    const review = await ask(writer, await edit(actingFor('writer'), await draft('a', 'text'), { template: 'piped' }));
    await refused(approve(actingFor('second'), review), 403, 'forbidden');
    await ok(issuer.delete(`/api/keys/${id}`));
    await expectBarred(issuer, review);
    await ok(approve(second, review));
  });

  it.each(['wrote', 'asked'])('uses no key from someone who %s, nor one made with such a key', async (part) => {
    const { admin, writer, second, addAdmin, draft } = await createTeam(operator);
    const skill = await draft('a', 'text');
    const review =
      part === 'asked' ? await ask(admin, skill) : await ask(writer, await edit(admin, skill, { name: 'B' }));
    await expectBarred(second, review);
    await expectBarred(second.as((await ok(second.post('/api/keys', {}))).key), review);
    const independent = await addAdmin('other');
    await ok(approve(second.as((await ok(independent.post('/api/keys', { userId: 'second' }))).key), review));
  });
});
