import { expect, test } from 'vitest';
import { SkillogClient } from '#client';
import { ok } from './support/http.js';
import { createOrg, createSkill } from './support/org.js';
import { startServer } from './support/server.js';

const { operator, url } = await startServer();
const TOOLS = '/api/workspaces/general/tools';

test('the tools are the callable skills at their called version, in three shapes', async () => {
  const { admin, addMember } = await createOrg(operator);
  const ana = await addMember('ana');
  const { id, inputSchema: schema } = await createSkill(admin, 'shared', { scope: 'global' });
  await ok(admin.put(`/api/skills/${id}/labels/live`, { version: 1 }));
  await ok(admin.patch(`/api/skills/${id}`, { description: 'A draft' }));
  await createSkill(admin, 'private');
  await createSkill(ana, 'off', { enabled: false });

  const head = { name: 'shared', description: 'The skill shared' };
  const { calls } = new SkillogClient({ url, key: ana.key });
  expect((await ok(ana.get(TOOLS))).items).toEqual([{ ...head, input_schema: schema }]);
  expect(await calls.tools('general', 'gemini')).toEqual([{ ...head, parametersJsonSchema: schema }]);
  expect(await calls.tools('general', 'openai')).toEqual([
    { type: 'function', function: { ...head, parameters: schema } },
  ]);
  expect((await ana.get(`${TOOLS}?format=other`)).body.errors).toMatchObject([{ path: 'format' }]);
});

test("a tool's name and input are a skillCall", async () => {
  const { admin } = await createOrg(operator);
  const slugs = ['0'.padEnd(64, 'x'), '2fa', 'a'.padEnd(64, 'x')];
  const inputSchema = { type: 'object', properties: { имя: { type: 'string' } }, required: ['имя'] };
  for (const slug of slugs) await createSkill(admin, slug, { template: 'Hi {{имя}}', inputSchema });

  const { calls } = new SkillogClient({ url, key: admin.key });
  const called = [];
  for (const { name, input_schema } of await calls.tools('general', 'anthropic')) {
    const [key] = input_schema.required;
    expect(`${name} ${key}`).toMatch(/^[A-Za-z_][\w-]{0,63} [\w.-]{1,64}$/);
    const answer = await calls.invoke('general', { skillCall: { slug: name, params: { [key]: 'Ana' } } });
    called.push([answer.skill.slug, answer.prompt]);
  }
  expect(called).toEqual(slugs.map((slug) => [slug, 'Hi Ana']));
});

test("a default is shown only if the org's policy would leave it as it is", async () => {
  const { admin } = await createOrg(operator);
  await createSkill(admin, 'letter', {
    template: '{{to}} {{cc}} {{tone}}',
    inputSchema: {
      properties: { to: {}, tone: {}, cc: { $ref: '#/$defs/address' } },
      $defs: { address: { default: 'cc@example.com', examples: ['cc@example.com'] } },
    },
    defaultParams: { to: 'to@example.com', tone: 'curt' },
  });
  const properties = async () => (await ok(admin.get(TOOLS))).items[0].input_schema.properties;
  expect((await properties()).tone).toEqual({ default: 'curt' });
  for (const format of ['anthropic', 'openai', 'gemini']) {
    expect((await admin.get(`${TOOLS}?format=${format}`)).text).not.toContain('example.com');
  }
  await ok(admin.put('/api/dlp/policy', { enabled: false }));
  expect((await properties()).to).toEqual({ default: 'to@example.com' });
  await ok(admin.put('/api/dlp/policy', { types: { EMAIL: 'block' } }));
  expect((await properties()).to).toEqual({});
});
