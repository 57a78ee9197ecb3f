import { describe, expect, test } from 'vitest';
import { ok } from './support/http.js';
import { connect, type Entry, eventually, MCP, REVISIONS, rpc, TRANSPORTS } from './support/mcp.js';
import { createOrg, createSkill } from './support/org.js';
import { startServer } from './support/server.js';

const { operator, output } = await startServer({ args: ['--rate-limit', '0', '--call-log'] });

const REVIEW = {
  description: 'Code review of a patch',
  tags: ['git'],
  template: 'Review {{patch}} for {{owner}}, {{depth}} deep',
  inputSchema: {
    type: 'object',
    properties: { patch: { type: 'string' }, owner: { type: 'string' }, depth: { type: 'integer' } },
    required: ['patch', 'depth'],
  },
  defaultParams: { owner: 'office@example.com' },
};
const FOR_PEOPLE = { frontMatter: { 'disable-model-invocation': true } };

const withTools = (entry: Entry): Entry =>
  'url' in entry ? { ...entry, url: `${entry.url}?tools=true` } : { ...entry, args: [...entry.args, '--tools'] };

const use = async (caller, name: string, input: object) =>
  (await ok(rpc(caller, 'tools/call', { name, arguments: input }, `${MCP}?tools=true`))).result;
const search = async (caller, input: object) => (await use(caller, 'search_skills', input)).structuredContent;
const slugsOf = ({ skills }) => skills.map(({ slug }) => slug);

describe.each(REVISIONS)('the official client for %s', (revision) => {
  test.each(['http', 'stdio'])('finds a skill and calls it over %s', async (transport) => {
    const { admin, id: org } = await createOrg(operator);
    await createSkill(admin, 'inspect', REVIEW);
    await createSkill(admin, 'other');
    const { client } = await connect(revision, withTools(TRANSPORTS[transport](admin)));
    expect(client.getServerCapabilities().tools).toEqual({});
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['search_skills', 'call_skill']);

    const found = await client.callTool({ name: 'search_skills', arguments: { q: 'review code' } });
    const { description, tags, inputSchema } = REVIEW;
    expect(found.structuredContent).toEqual({
      skills: [{ slug: 'inspect', name: 'inspect', description, tags, inputSchema }],
    });
    expect(JSON.parse(found.content[0].text)).toEqual(found.structuredContent);

    const skillCall = { slug: 'inspect', params: { patch: 'a note to ana@example.com', depth: 2 } };
    const called = await client.callTool({ name: 'call_skill', arguments: skillCall });
    const { context, prompt } = await ok(admin.post('/api/workspaces/general/invoke', { skillCall }));
    expect(prompt).not.toContain('@');
    expect(called).toMatchObject({ content: [{ type: 'text', text: context.content }], _meta: { stale: false } });
    await eventually(() => expect(output.stdout.split(`"org":"${org}"`)).toHaveLength(3));

    const refused = await client.callTool({ name: 'call_skill', arguments: { slug: 'inspect' } });
    expect(refused).toMatchObject({ isError: true, content: [{ text: expect.stringMatching(/patch.*depth/) }] });
    await expect(client.callTool({ name: 'inspect' })).rejects.toMatchObject({ code: -32602 });
  });
});

test('there are no tools unless the URL asks for them', async () => {
  const { admin } = await createOrg(operator);
  for (const path of [MCP, `${MCP}?tools=false`]) {
    expect((await rpc(admin, 'tools/list', {}, path)).body.error.code).toBe(-32601);
    expect((await rpc(admin, 'tools/call', { name: 'search_skills' }, path)).body.error.code).toBe(-32601);
  }
  expect((await rpc(admin, 'tools/list', {}, `${MCP}?tools=yes`)).status).toBe(400);
});

test("a search is short, filters by tag, and finds only the caller's skills", async () => {
  const { admin, addMember } = await createOrg(operator);
  await Promise.all(
    Array.from({ length: 21 }, (_, i) => createSkill(admin, `s${i}`, { tags: i === 7 ? ['git'] : [] })),
  );
  expect(await search(admin, {})).toMatchObject({ skills: { length: 20 }, advice: expect.stringContaining('More') });
  expect(slugsOf(await search(admin, { tag: 'git' }))).toEqual(['s7']);
  expect(await search(await addMember('ana'), { q: 's7' })).toEqual({
    skills: [],
    advice: expect.stringContaining('No'),
  });
});

test('a fault says what to change, and repeats no value', async () => {
  const { admin } = await createOrg(operator);
  await createSkill(admin, 'inspect', REVIEW);
  await ok(admin.put('/api/dlp/policy', { types: { EMAIL: 'block' } }));
  const value = 'ana@example.com';
  for (const [input, advice] of [
    [{ slug: value }, 'search_skills'],
    [{ slug: 'inspect', params: value }, 'params: expected object'],
    [{ slug: 'inspect', [value]: value }, 'only slug and params'],
    [{ slug: 'inspect', params: { patch: '', depth: value } }, 'an integer'],
    [{ slug: 'inspect', params: { patch: value, depth: 1 } }, 'EMAIL'],
  ] as const) {
    const result = await use(admin, 'call_skill', input);
    expect(result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining(advice) }] });
    expect(JSON.stringify(result) + output.stdout + output.stderr).not.toContain(value);
  }
});

test('a skill for people only is a prompt, and no tool finds or calls it by any name', async () => {
  const { admin } = await createOrg(operator);
  const { id } = await createSkill(admin, 'deploy', { name: 'ops:deploy' });
  await ok(admin.put(`/api/skills/${id}/labels/before`, { version: 1 }));
  await ok(admin.patch(`/api/skills/${id}`, FOR_PEOPLE));
  await ok(admin.put(`/api/skills/${id}/labels/flagged`, { version: 2 }));
  const call = (slug: string) => use(admin, 'call_skill', { slug });
  const unknown = await call('unknown');

  expect(slugsOf(await search(admin, { q: 'deploy' }))).toEqual([]);
  for (const name of ['deploy', 'DEPLOY', 'ops:deploy', 'deploy@before', 'ops_deploy@flagged']) {
    expect(await call(name), name).toEqual(unknown);
    expect((await ok(rpc(admin, 'prompts/get', { name }))).result.messages).toHaveLength(1);
  }

  await ok(admin.put(`/api/skills/${id}/labels/live`, { version: 1 }));
  expect(slugsOf(await search(admin, { q: 'deploy' }))).toEqual(['deploy']);
  expect((await call('deploy@before'))._meta.skill.version).toBe(1);
  expect(await call('deploy@flagged')).toEqual(unknown);
});
