import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { type Http, listAll, ok } from '../support/http.js';
import { createOrg, createSkill, draft } from '../support/org.js';
import { faultPaths, refused } from '../support/problem.js';
import { startServer } from '../support/server.js';

const { operator, cwd } = await startServer({ args: ['--rate-limit', '0'] });

let org: Awaited<ReturnType<typeof createOrg>>, admin: Http, ana: Http;
beforeEach(async () => {
  org = await createOrg(operator);
  admin = org.admin;
  ana = await org.addMember('ana');
});

const customSlugs = async () => (await listAll(admin, '/api/skills?origin=custom')).map(({ slug }) => slug);

describe('orgs', () => {
  test('are community by default, and their ids are unique slugs', async () => {
    const created = await ok(operator.post('/api/orgs', { id: 'acme', admin: 'eve' }));
    expect(created).toMatchObject({ id: 'acme', tier: 'community' });
    expect(await ok(operator.as(created.adminKey).get('/api/me'))).toMatchObject({ org: 'acme', role: 'admin' });
    await refused(operator.post('/api/orgs', { id: 'acme', admin: 'mallory' }), 409, 'already_exists');
    expect(await faultPaths(operator.post('/api/orgs', { id: 'A b', tier: 'gold' }))).toEqual(['id', 'tier', 'admin']);
    await refused(operator.patch('/api/orgs/none', { tier: 'community' }), 404, 'not_found');
    await refused(operator.post('/api/orgs/none/admin-keys', { userId: 'eve' }), 404, 'not_found');
  });

  test('get a new admin key from the operator after the last is lost', async () => {
    const lost = (await listAll(admin, '/api/keys')).find(({ userId }) => userId === 'root');
    await ok(admin.delete(`/api/keys/${lost.id}`));
    const { key } = await ok(operator.post(`/api/orgs/${org.id}/admin-keys`, { userId: 'root' }));
    expect(await ok(admin.as(key).get('/api/me'))).toMatchObject({ userId: 'root', role: 'admin' });
  });
});

describe('members', () => {
  test('see their own workspaces, and admins own them all', async () => {
    await ok(admin.put('/api/workspaces/legal', { name: 'Legal' }));
    const me = { org: org.id, userId: 'ana', role: 'member', workspaces: [{ id: 'general', role: 'editor' }] };
    expect(await ok(ana.get('/api/me'))).toMatchObject(me);
    expect((await ok(admin.get('/api/me'))).workspaces).toMatchObject([{ role: 'owner' }, { role: 'owner' }]);
  });

  test.each(['bo@example.com', 'a/b?c#d%e+f', 'Zoë 李', '__proto__', '界'.repeat(254)])(
    'can be called %.20s, in a path and in On-Behalf-Of',
    async (userId) => {
      const member = await org.addMember(userId);
      expect((await createSkill(member, 's')).ownerId).toBe(userId);
      const service = await org.keyFor({ service: true, name: 'chat' });
      const proxy = service.with({ 'on-behalf-of': Buffer.from(userId).toString('latin1') });
      expect((await ok(proxy.invoke('/s x'))).prompt).toBe('s: x');
      await ok(admin.delete(`/api/members/${encodeURIComponent(userId)}`));
    },
  );

  test.each([' ana', 'a\nb', 'x'.repeat(255)])('cannot be called %j', async (userId) => {
    const adding = admin.put(`/api/members/${encodeURIComponent(userId)}`, { role: 'member' });
    expect(await faultPaths(adding)).toEqual(['userId']);
  });

  test('have a changed role from the very next request', async () => {
    await ok(admin.put('/api/workspaces/general/members/ana', { role: 'viewer' }));
    const shared = draft('s', { scope: 'workspace', workspaceId: 'general' });
    await refused(ana.post('/api/skills', shared), 403, 'forbidden');
    await ok(admin.delete('/api/workspaces/general/members/ana'));
    await refused(ana.invoke('Hi'), 404, 'not_found');
    await ok(admin.put('/api/members/ana', { role: 'admin' }));
    await ok(ana.invoke('Hi'));
  });

  test('always include an admin', async () => {
    await refused(admin.put('/api/members/root', { role: 'member' }), 409, 'last_admin');
    await refused(admin.delete('/api/members/root'), 409, 'last_admin');
    await ok(admin.put('/api/members/ana', { role: 'admin' }));
    await ok(admin.delete('/api/members/root'));
    await refused(ana.delete('/api/members/ana'), 409, 'last_admin');
  });
});

describe('removing a member', () => {
  test('leaves nothing for a later member with the same id', async () => {
    await createSkill(ana, 'own');
    await createSkill(ana, 'shared', { scope: 'workspace', workspaceId: 'general' });
    await ok(admin.delete('/api/members/ana'));
    await refused(ana.invoke('/own'), 401, 'unauthenticated');
    await refused(admin.delete('/api/members/ana'), 404, 'not_found');

    const heir = await org.addMember('ana', {});
    await refused(ana.get('/api/me'), 401, 'unauthenticated');
    expect((await ok(heir.get('/api/me'))).workspaces).toEqual([]);
    expect(await customSlugs()).toEqual(['shared']);
  });

  test('ends over 1,000 personal skills, but none if it is refused or is a retry', async () => {
    const remove = (key: string) => admin.with({ 'idempotency-key': key }).delete('/api/members/ana');
    await ok(remove('first'));
    ana = await org.addMember('ana');
    for (let batch = 0; batch < 21; batch++) {
      await Promise.all(Array.from({ length: 50 }, (_, i) => createSkill(ana, `s-${batch}-${i}`)));
    }
    await ok(admin.with({ 'idempotency-key': 'used' }).put('/api/workspaces/legal', {}));

    await ok(remove('first'));
    await refused(remove('used'), 422, 'idempotency_mismatch');
    await refused(remove('k'.repeat(256)), 400, 'invalid_request');
    expect((await ok(admin.get('/api/quota'))).current).toBe(1050);

    await ok(remove('second'));
    expect([await customSlugs(), (await ok(admin.get('/api/quota'))).current]).toEqual([[], 0]);
    await refused(ana.invoke('Hi'), 401, 'unauthenticated');
  });
});

describe('keys', () => {
  test('are shown once, and are in no list or file', async () => {
    const { key, ...listed } = await ok(ana.post('/api/keys', { name: 'laptop' }));
    const own = await listAll(ana, '/api/keys');
    expect(own).toContainEqual(listed);
    expect(own.map(({ userId }) => userId)).toEqual(['ana', 'ana']);
    expect(JSON.stringify(await listAll(admin, '/api/keys'))).not.toMatch(/[0-9a-f]{48}/);
    const data = join(cwd, '.skillog');
    const stored = readdirSync(data).map((file) => readFileSync(join(data, file), 'latin1'));
    expect([listed.id, key].map((text) => stored.some((file) => file.includes(text)))).toEqual([true, false]);
  });

  test('stop working with the very next request', async () => {
    for (let round = 0; round < 20; round++) {
      const { id, key } = await ok(ana.post('/api/keys', {}));
      await ok(ana.as(key).invoke('Hi'));
      await ok(ana.as(key).delete(`/api/keys/${id}`));
      await refused(ana.as(key).invoke('Hi'), 401, 'unauthenticated');
      await refused(ana.as(key).get('/api/skills'), 401, 'unauthenticated');
    }
  });

  test('work in no org but their own', async () => {
    const other = await createOrg(operator);
    await refused(ana.as(ana.key.replace(org.id, other.id)).get('/api/me'), 401, 'unauthenticated');
  });

  test.each([
    [{ service: true }, 'name'],
    [{ service: true, name: 'chat', userId: 'ana' }, 'userId'],
    [{ service: true, name: 'chat', guests: ['No slug'] }, 'guests'],
    [{ userId: 'ana', guests: ['general'] }, 'guests'],
    [{ readonly: true }, 'readonly'],
  ])('refuse %j', async (body, path) => {
    expect(await faultPaths(admin.post('/api/keys', body))).toEqual([path]);
  });

  test('of a service act as the named user, and let guests into the listed workspaces only', async () => {
    await ok(admin.put('/api/workspaces/lobby', {}));
    const service = await org.keyFor({ service: true, name: 'chat', guests: ['lobby'] });
    const actingFor = (userId: string, key = service) => key.with({ 'on-behalf-of': userId });
    expect(await createSkill(actingFor('ana'), 's')).toMatchObject({ ownerId: 'ana', createdBy: 'ana' });
    await ok(actingFor('guest').invoke('Hi', 'lobby'));
    await refused(actingFor('guest').invoke('Hi', 'general'), 404, 'not_found');
    const closed = await org.keyFor({ service: true, name: 'closed' });
    await refused(actingFor('guest', closed).invoke('Hi', 'lobby'), 403, 'forbidden');
    await refused(actingFor('ana', admin).invoke('/s'), 403, 'forbidden');
  });
});
