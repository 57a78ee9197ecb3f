import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { arrivedAt, eventually, expectArrived, expectStatus, statusOf } from './support/following.js';
import { type Http, listAll, ok } from './support/http.js';
import { createOrg, createSkill, draft } from './support/org.js';
import { faultPaths, refused } from './support/problem.js';
import { type RunningServer, startServer, tempDir } from './support/server.js';

let upstream: RunningServer;
let server: RunningServer;
beforeAll(async () => {
  [upstream, server] = await Promise.all([startServer(), startServer({ args: ['--builtins', 'local-only'] })]);
});

const share = (admin: Http, slug: string, template = slug, more = {}) =>
  createSkill(admin, slug, { scope: 'global', template, ...more });
const edit = (admin: Http, { id }, patch: object) => ok(admin.patch(`/api/skills/${id}`, patch));
const copyOf = async (admin: Http, slug: string) =>
  (await ok(admin.get(`/api/skills?origin=marketplace&slug=${slug}`))).items[0];

async function pair(at = upstream) {
  const [publisher, follower] = [await createOrg(at.operator), await createOrg(server.operator, 'community')];
  const { key } = await publisher.keyFor({ readOnly: true });
  const path = `/api/orgs/${follower.id}/subscriptions`;
  const subscribe = (more = {}) => ok(server.operator.post(path, { url: `${at.url}/`, key, ...more }));
  return { from: publisher.admin, to: follower.admin, publisher, follower, key, path, subscribe };
}

describe('a subscription', () => {
  it('keeps a slug that an admin deleted away, even if its publisher creates it anew', async () => {
    const { from, to, subscribe } = await pair();
    const { id } = await share(from, 'a');
    await subscribe();
    await expectArrived(to, { a: 'a' });
    const copy = await copyOf(to, 'a');
    await ok(to.delete(`/api/skills/${copy.id}`));
    await ok(from.delete(`/api/skills/${id}`));
    await share(from, 'a', 'anew');
    await share(from, 'b');
    await expectArrived(to, { b: 'b' });
    await ok(to.post(`/api/skills/${copy.id}/restore`));
    await expectArrived(to, { a: 'anew', b: 'b' });
  });

  it("passes on the publisher's disable even while the skill's text is refused", async () => {
    const { from, to, subscribe } = await pair();
    const skill = await share(from, 'a');
    await subscribe();
    await expectArrived(to, { a: 'a' });
    const template = `ghp_${randomBytes(18).toString('hex')}`;
    for (const enabled of [false, true]) {
      await edit(from, skill, { template, allowSecrets: true, enabled });
      await eventually(async () => expect(await copyOf(to, 'a')).toMatchObject({ template: 'a', enabled }));
    }
  });

  it('keeps a skill that an admin disabled off, however its publisher takes it away and brings it back', async () => {
    const { from, to, subscribe } = await pair();
    let skill = await share(from, 'a');
    await subscribe();
    await expectArrived(to, { a: 'a' });
    await edit(to, await copyOf(to, 'a'), { enabled: false });
    async function enabledAfter(takeAway: () => Promise<unknown>, bringBack: () => Promise<unknown>) {
      await takeAway();
      await expectArrived(to, {});
      await bringBack();
      await expectArrived(to, { a: 'a' });
      return (await copyOf(to, 'a')).enabled;
    }
    const remove = () => ok(from.delete(`/api/skills/${skill.id}`));
    const restore = () => ok(from.post(`/api/skills/${skill.id}/restore`));
    const move = (scope: string) => () => edit(from, skill, { scope });
    expect(await enabledAfter(remove, restore)).toBe(false);
    expect(await enabledAfter(move('personal'), move('global'))).toBe(false);
    expect(await enabledAfter(remove, async () => (skill = await share(from, 'a')))).toBe(false);
    await edit(to, await copyOf(to, 'a'), { enabled: true });
    expect(await enabledAfter(remove, restore)).toBe(true);
  });

  it('brings global skills as read-only marketplace ones, outside the quota, and follows their changes', async () => {
    const { from, to, publisher, subscribe } = await pair();
    const [a, b, c] = [await share(from, 'a'), await share(from, 'b'), await share(from, 'c')];
    await share(from, 'd');
    const mine = await createSkill(from, 'mine', { template: 'mine' });
    await createSkill(from, 'ours', { scope: 'workspace', workspaceId: 'general' });
    const { id } = await subscribe();
    await expectArrived(to, { a: 'a', b: 'b', c: 'c', d: 'd' });

    const copy = await copyOf(to, 'a');
    expect(copy.source).toMatchObject({
      subscriptionId: id,
      url: upstream.url,
      org: publisher.id,
      skillId: a.id,
      version: 1,
    });
    expect(await ok(to.get('/api/quota'))).toMatchObject({ current: 0 });
    await refused(to.patch(`/api/skills/${copy.id}`, { template: 'x' }), 400, 'read_only_skill');

    await edit(from, a, { template: 'a2' });
    await ok(from.delete(`/api/skills/${b.id}`));
    await edit(from, c, { scope: 'personal' });
    await edit(from, mine, { scope: 'global' });
    await expectArrived(to, { a: 'a2', d: 'd', mine: 'mine' });
    expect(await ok(to.invoke('/a'))).toMatchObject({ prompt: 'a2', skill: { id: copy.id } });
    await expectStatus(to, { state: 'following', lag: 0, lastError: null, skills: 3 });
  });

  it('never carries a draft, and keeps its key out of sight', async () => {
    const { from, to, key, subscribe } = await pair();
    const a = await share(from, 'a', 'released');
    await ok(from.put(`/api/skills/${a.id}/labels/live`, { version: 1 }));
    await edit(from, a, { template: 'an-unreleased-draft' });
    const subscription = await subscribe();
    await expectArrived(to, { a: 'released' });
    await edit(from, a, { template: 'next' });
    await share(from, 'b');
    await expectArrived(to, { a: 'released', b: 'b' });
    await ok(from.put(`/api/skills/${a.id}/labels/live`, { version: 3 }));
    await expectArrived(to, { a: 'next', b: 'b' });

    const data = join(server.cwd, '.skillog');
    const stored = readdirSync(data).map((file) => readFileSync(join(data, file), 'latin1'));
    const seen = [...stored, JSON.stringify(subscription), (await from.get('/api/feed?view=published')).text].join();
    for (const hidden of [key, 'an-unreleased-draft']) expect(seen.includes(hidden)).toBe(false);
    const [, sealed] = /"sealedKey":"([^"]+)"/.exec((await to.get('/api/audit/export')).text);
    expect(await faultPaths(to.post('/api/dlp/unmask', { sealed, text: 'key', reason: 'Try' }))).toEqual(['sealed']);
  });

  it('reports a clash without overwriting, and lets the skill in once the slug is free', async () => {
    const { from, to, subscribe } = await pair();
    const local = await share(to, 'a', 'local');
    await share(from, 'a', 'remote');
    await subscribe();
    await expectStatus(to, { clashes: [{ slug: 'a' }], skills: 0 });
    expect(await ok(to.invoke('/a'))).toMatchObject({ prompt: 'local' });
    await ok(to.delete(`/api/skills/${local.id}`));
    await expectArrived(to, { a: 'remote' });
    await expectStatus(to, { clashes: [] });
  });

  it('refuses what a local create would, and keeps the version before it', async () => {
    const { from, to, subscribe } = await pair();
    const a = await share(from, 'a');
    await share(from, 'local-only');
    await subscribe();
    await expectArrived(to, { a: 'a' });
    const token = `ghp_${randomBytes(18).toString('hex')}`;
    await edit(from, a, { template: token, allowSecrets: true });
    await expectStatus(to, { refused: [{ slug: 'a' }, { slug: 'local-only' }] });
    expect(JSON.stringify(await statusOf(to))).not.toContain(token);
    expect(await arrivedAt(to)).toEqual({ a: 'a' });
  });

  it("keeps an admin's disable or delete through the publisher's changes", async () => {
    const { from, to, subscribe } = await pair();
    const [a, b] = [await share(from, 'a'), await share(from, 'b')];
    await subscribe();
    await expectArrived(to, { a: 'a', b: 'b' });
    const [disabled, deleted] = [await copyOf(to, 'a'), await copyOf(to, 'b')];
    await edit(to, disabled, { enabled: false });
    await ok(to.delete(`/api/skills/${deleted.id}`));

    await edit(from, b, { template: 'b2' });
    await edit(from, a, { template: 'a2', enabled: false });
    await expectArrived(to, { a: 'a2' });
    await refused(to.patch(`/api/skills/${disabled.id}`, { enabled: true }), 400, 'read_only_skill');
    await edit(from, a, { template: 'a3', enabled: true });
    await expectArrived(to, { a: 'a3' });
    expect(await ok(to.invoke('/a'))).toMatchObject({ kind: 'message' });

    await ok(to.post(`/api/skills/${deleted.id}/restore`));
    await expectArrived(to, { a: 'a3', b: 'b2' });
  });

  it('takes the slugs named, can be changed, and leaves only forks behind when it ends', async () => {
    const { from, to, path, subscribe } = await pair();
    for (const slug of ['a', 'b']) await share(from, slug);
    const { id } = await subscribe({ slugs: ['a'] });
    await expectArrived(to, { a: 'a' });
    expect(await subscribe({ slugs: ['b'] })).toMatchObject({ id });
    await expectArrived(to, { b: 'b' });

    const copy = await copyOf(to, 'b');
    await ok(to.post(`/api/skills/${copy.id}/fork`));
    await ok(server.operator.delete(`${path}/${id}`));
    expect(await arrivedAt(to)).toEqual({});
    expect(await ok(to.invoke('/b'))).toMatchObject({ prompt: 'b', skill: { scope: 'personal' } });
    await refused(to.post(`/api/skills/${copy.id}/restore`), 400, 'read_only_skill');
  });

  it('does not loop between two registries that follow each other', async () => {
    const { from, to, publisher, subscribe } = await pair();
    await Promise.all([share(from, 'theirs'), share(to, 'ours'), subscribe()]);
    await ok(upstream.operator.post(`/api/orgs/${publisher.id}/subscriptions`, { url: server.url, key: to.key }));
    await Promise.all([expectArrived(to, { theirs: 'theirs' }), expectArrived(from, { ours: 'ours' })]);
    // Anything that echoed would have come before these.
    await Promise.all([share(from, 'x'), share(to, 'y')]);
    await Promise.all([expectArrived(to, { theirs: 'theirs', x: 'x' }), expectArrived(from, { ours: 'ours', y: 'y' })]);
    for (const admin of [from, to]) {
      expect((await listAll(admin, '/api/events?actor=system')).map(({ type }) => type)).toEqual([
        'SkillCreated',
        'SkillCreated',
      ]);
      await expectStatus(admin, { clashes: [] });
    }
  });

  it('keeps serving while the publisher is down, and follows it back to an older copy', async () => {
    let publisher = await startServer();
    const restart = (options = {}) =>
      startServer({ cwd: publisher.cwd, args: ['--port', new URL(publisher.url).port], ...options });
    const [data, older] = [join(publisher.cwd, '.skillog'), tempDir()];
    const { from, to, subscribe } = await pair(publisher);
    const [a, b] = [await share(from, 'a'), await share(from, 'b')];
    await publisher.stop();
    cpSync(data, older, { recursive: true });
    publisher = await restart({ ownProcess: true });
    await edit(from, a, { template: 'a2' });
    await ok(from.delete(`/api/skills/${b.id}`));
    await share(from, 'lost');
    await subscribe();
    await expectArrived(to, { a: 'a2', lost: 'lost' });

    expect(await publisher.stop()).toBe(0);
    await expectStatus(to, { state: 'failing', lastError: expect.stringContaining('did not answer') });
    expect((await statusOf(to)).lag).toBeGreaterThan(0);
    expect(await ok(to.invoke('/a'))).toMatchObject({ prompt: 'a2', stale: false });

    // Out of the follower's sight, the copy passes the follower's position and gives a version number a new meaning.
    rmSync(data, { recursive: true });
    cpSync(older, data, { recursive: true });
    const unseen = await startServer({ cwd: publisher.cwd });
    await edit(from.at(unseen.url), a, { template: 'another a2' });
    for (const slug of ['c', 'd', 'e']) await share(from.at(unseen.url), slug);
    await unseen.stop();
    await restart();
    await expectArrived(to, { a: 'another a2', b: 'b', c: 'c', d: 'd', e: 'e' });
    await expectStatus(to, { state: 'following', lastError: null });
  });

  it('says what is wrong with a key or an address', async () => {
    const { to, path, key, subscribe } = await pair();
    for (const url of ['ftp://localhost', 'http://me:secret@localhost', 'localhost:7400', 'http://localhost/?a=b']) {
      expect(await faultPaths(server.operator.post(path, { url, key }))).toEqual(['url']);
    }
    await subscribe({ key: `${key.slice(0, -48)}${'0'.repeat(48)}` });
    await expectStatus(to, { state: 'failing', lastError: expect.stringContaining('401') });
  });

  it('survives a publisher that is no Skillog, or a careless one', async () => {
    const skill = { ...draft('ok', { name: '', defaultParams: {}, strict: false }), version: 1, enabled: true };
    const items = [skill, skill, { ...skill, slug: '../x' }, { ...skill, slug: 'm', template: '<tool_call>' }];
    let body = '<html>';
    const fake = createServer((_, response) => response.end(body)).listen(0, '127.0.0.1');
    onTestFinished(() => void fake.close());
    await once(fake, 'listening');
    const { to, path, subscribe } = await pair();
    await subscribe({ url: `http://127.0.0.1:${fake.address().port}` });
    await expectStatus(to, { lastError: expect.stringContaining('not a Skillog feed') });

    body = JSON.stringify({ items: items.map((skill, i) => ({ skillId: `id-${i}`, skill })), next: null, cursor: 'c' });
    await expectStatus(to, { skills: 1, clashes: [{ slug: 'ok' }], refused: [{ slug: '../x' }, { slug: 'm' }] });
    await ok(server.operator.delete(path));
    await eventually(async () => expect(await arrivedAt(to)).toEqual({}));
  });
});
