import { beforeAll, expect, it } from 'vitest';
import { describeEvent } from '#client';
import { listAll, ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { type RunningServer, startServer } from '../support/server.js';

let server: RunningServer;
beforeAll(async () => void (server = await startServer()));

it('says what an event is about, where its data has only an id', async () => {
  const { id: org, admin, addMember } = await createOrg(server.operator);
  const ana = await addMember('ana');
  const expiresAt = '2999-01-02T03:04:05.000Z';
  const key = await ok(admin.post('/api/keys', { userId: 'ana', name: 'laptop', expiresAt }));
  const service = await ok(admin.post('/api/keys', { service: true, name: 'chat' }));
  for (const { id } of [key, service]) await ok(admin.delete(`/api/keys/${id}`));
  const catalog = await ok(admin.post('/api/catalogs', { workspaceId: 'general', name: 'Agents' }));
  await ok(admin.delete(`/api/catalogs/${catalog.id}`));
  const publisher = await (await createOrg(server.operator)).keyFor({ readOnly: true });
  await ok(server.operator.post(`/api/orgs/${org}/subscriptions`, { url: server.url, key: publisher.key }));
  await ok(server.operator.delete(`/api/orgs/${org}/subscriptions`));
  const { id } = await createSkill(ana, 'diary');
  await ok(admin.delete(`/api/skills/${id}`));
  await ok(admin.post(`/api/skills/${id}/erase`, { versions: [1], reason: 'Asked to' }));

  const events = await listAll(admin, '/api/events');
  expect(events.map(describeEvent)).toEqual(
    expect.arrayContaining([
      'issued the key “laptop” for ana',
      'made the key “laptop” of ana expire at 2999-01-02 03:04 UTC',
      'revoked the key “laptop” of ana',
      'revoked the key of the service chat',
      'ended the catalog “Agents” of general',
      `ended the subscription to ${server.url}`,
      'created /diary',
      'deleted ana’s /diary',
      'erased version 1 of ana’s /diary: Asked to',
    ]),
  );
  expect(JSON.stringify(events.map(({ about }) => about))).not.toMatch(/secret|hash|sealed|template/i);
});

it('finds events by a part of a slug, in this org alone', async () => {
  const [{ admin }, other] = [await createOrg(server.operator), await createOrg(server.operator)];
  await createSkill(other.admin, 'tidy');
  const { id } = await createSkill(admin, 'tidy-up');
  await createSkill(admin, 'greet');
  await ok(admin.delete(`/api/skills/${id}`));
  await ok(admin.post(`/api/skills/${id}/erase`, { versions: [1], reason: 'Asked to' }));
  const typesFor = async (q: string) => (await listAll(admin, `/api/events?q=${q}`)).map(({ type }) => type);
  expect(await typesFor('IDY')).toEqual(['SkillCreated', 'SkillTombstoned', 'SkillErased']);
  expect(await typesFor('%25')).toEqual([]);
});
