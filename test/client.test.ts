import { beforeAll, expect, test } from 'vitest';
import { SkillogClient, SkillogError } from '#client';
import { losingFirstAnswer } from './support/lossy-proxy.js';
import { createOrg, draft } from './support/org.js';
import { OPERATOR_KEY, startServer } from './support/server.js';

let server;
beforeAll(async () => void (server = await startServer()));

const clientOf = (key, options = {}) => new SkillogClient({ url: server.url, key, ...options });
const adminKey = async (tier?) => (await createOrg(server.operator, tier)).admin.key;

test('a skill is created, called, changed and deleted', async () => {
  const client = clientOf(await adminKey());
  const { id } = await client.skills.create(draft('echo'));
  expect(await client.calls.invoke('general', { message: '/echo ana@example.com' })).toMatchObject({
    prompt: 'echo: [EMAIL_1]',
  });

  const seq = client.seq;
  await client.skills.update(id, { template: 'Again: {{input}}' }, { ifVersion: 1 });
  expect(client.seq).toBe(seq + 1);
  expect(await client.skills.get(id)).toMatchObject({ version: 2 });
  expect(await client.skills.test(id, { params: { input: 'x' } })).toMatchObject({ prompt: 'Again: x' });
  expect(await client.skills.preview({ skill: draft('new-one'), params: { input: 'x' } })).toMatchObject({
    prompt: 'new-one: x',
  });
  expect(await client.calls.palette('general', { q: 'ech' }).all()).toMatchObject([{ slug: 'echo' }]);

  await expect(client.skills.delete(id, { ifVersion: 1 })).rejects.toMatchObject({
    code: 'version_conflict',
    problem: { currentVersion: 2 },
  });
  await client.skills.delete(id);
  expect(await client.quota()).toMatchObject({ current: 0, limit: null });
});

test('a refusal carries its problem', async () => {
  const { skills } = clientOf(await adminKey('community'));
  for (const slug of ['a', 'b', 'c']) await skills.create(draft(slug));
  const error = await skills.create(draft('d')).catch((error) => error);
  expect(error).toBeInstanceOf(SkillogError);
  expect(error).toMatchObject({ status: 402, code: 'quota_exceeded', problem: { limit: 3, deletable: { length: 3 } } });
});

test('a body over the limit is refused as such, not as a lost connection', async () => {
  const { skills } = clientOf(await adminKey(), { retries: 0 });
  await expect(skills.create(draft('big', { template: 'x'.repeat(3 * 2 ** 20) }))).rejects.toMatchObject({
    code: 'too_large',
  });
});

test('a listing walks every page, and can be resumed', async () => {
  const { skills } = clientOf(await adminKey());
  const slugs = ['a', 'b', 'c', 'd', 'e'];
  await Promise.all(slugs.map((slug) => skills.create(draft(slug))));
  const listing = skills.list({ origin: 'custom', pageSize: 2 });
  expect((await listing.all()).map(({ slug }) => slug)).toEqual(slugs);
  const { next } = await listing.page();
  const rest = await skills.list({ origin: 'custom', pageSize: 2, cursor: next }).all();
  expect(rest.map(({ slug }) => slug)).toEqual(['c', 'd', 'e']);
});

test('a write whose answer is lost is applied once', async () => {
  const retries = [];
  const url = await losingFirstAnswer(server.url);
  const { skills } = clientOf(await adminKey(), { url, onRetry: ({ error }) => retries.push(error.code) });
  const { id } = await skills.create(draft('once'));
  expect(retries).toEqual(['lost']);
  expect(await skills.list({ origin: 'custom' }).all()).toMatchObject([{ id, version: 1 }]);
});

test('any user id works in a path and on behalf of', async () => {
  const client = clientOf(await adminKey());
  const userId = 'Zoë 城/../?%2F#';
  await client.members.set(userId, { role: 'member' });
  await client.workspaces.set('support', { name: 'Help desk' });
  await client.workspaces.setMember('support', userId, { role: 'editor' });
  expect(await client.workspaces.listMembers('support').all()).toEqual([
    { workspaceId: 'support', userId, role: 'editor' },
  ]);

  const { key } = await client.keys.create({ service: true, name: 'chat' });
  const user = clientOf(key).onBehalfOf(userId);
  expect(await user.skills.create(draft('mine'))).toMatchObject({ ownerId: userId });
  expect(await user.calls.invoke('support', { message: '/mine hi' })).toMatchObject({ prompt: 'mine: hi' });

  await client.workspaces.removeMember('support', userId);
  await expect(user.calls.invoke('support', { message: '/mine hi' })).rejects.toMatchObject({ code: 'not_found' });
  await client.members.remove(userId);
  expect(await client.members.list().all()).toEqual([{ userId: 'root', role: 'admin' }]);
});

test('the operator makes an org and gets back into it', async () => {
  const { orgs } = clientOf(OPERATOR_KEY);
  await orgs.create({ id: 'acme', admin: 'root' });
  await orgs.update('acme', { tier: 'enterprise' });
  expect(await orgs.list().all()).toContainEqual(expect.objectContaining({ id: 'acme', tier: 'enterprise' }));

  const issued = await orgs.createAdminKey('acme', { userId: 'root' });
  const admin = clientOf(issued.key);
  expect(await admin.me()).toMatchObject({ org: 'acme', role: 'admin', workspaces: [] });
  expect(await admin.keys.list().all()).toHaveLength(2);
  await admin.keys.revoke(issued.id);
  await expect(admin.me()).rejects.toMatchObject({ code: 'unauthenticated' });
});
