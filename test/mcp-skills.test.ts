import { randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { ok } from './support/http.js';
import { connectSkills, createFolder, MCP, REVISIONS, rpc, TRANSPORTS } from './support/mcp.js';
import { createOrg, createSkill } from './support/org.js';
import { startServer } from './support/server.js';

const { operator, output } = await startServer({ args: ['--rate-limit', '0'] });

const MIB = 2 ** 20;

const PDF = {
  'SKILL.md': '\uFEFF---\r\nname: pdf # Kept\r\ndescription: Fills forms\r\n---\r\n\r\nRun scripts/fill.ts.\r\n',
  'scripts/fill.ts': '\uFEFFconsole.log("é");\r\n',
  'Q&A 100% #1/表 (a).md': '# Answers',
  'nested/SKILL.md': 'No front matter',
  'latin-1.txt': Buffer.from('caf\xe9', 'latin1'),
  'logo.png': Buffer.from([0x89, 0, 1, 2]),
  empty: '',
};

const urisOf = async (caller, method = 'skills/list') => {
  const { skills, resources } = (await ok(rpc(caller, method))).result;
  return (skills ?? resources).map(({ uri }) => uri);
};
const errorOf = async (caller, method: string, uri: unknown) => (await rpc(caller, method, { uri })).body.error;

describe.each(REVISIONS)('the official skills client for %s', (revision) => {
  test.each(['http', 'stdio'])('lists, gets and verifies every file over %s', async (transport) => {
    const { admin } = await createOrg(operator);
    await createFolder(admin, 'pdf', PDF);
    await createSkill(admin, 'deploy', { frontMatter: { 'disable-model-invocation': true, license: 'MIT' } });
    const { client, skills } = await connectSkills(revision, TRANSPORTS[transport](admin));

    const list = await skills.list();
    const [deploy, pdf] = list.skills;
    expect(list).toMatchObject({ ttlMs: 0, cacheScope: 'private', skills: [{ uri: 'skill://deploy/SKILL.md' }, {}] });
    expect(await skills.get('skill://pdf/SKILL.md')).toEqual({ skill: pdf, ttlMs: 0, cacheScope: 'private' });
    expect(pdf.frontmatter).toEqual({ name: 'pdf', description: 'Fills forms' });
    expect((await skills.read(deploy)).frontmatter).toMatchObject({ 'disable-model-invocation': true, license: 'MIT' });

    const read = await Promise.all(pdf.resources.map(({ uri }) => skills.read(pdf, uri)));
    const pathOf = (uri: string) => decodeURIComponent(uri.replace('skill://pdf/', ''));
    expect(Object.fromEntries(read.map(({ uri, text, bytes }) => [pathOf(uri), text ?? Buffer.from(bytes)]))).toEqual(
      PDF,
    );
    expect(Object.fromEntries(read.map(({ uri, mimeType }) => [pathOf(uri), mimeType]))).toMatchObject({
      'SKILL.md': 'text/markdown',
      'scripts/fill.ts': 'text/plain',
      'logo.png': 'image/png',
    });

    expect((await client.listResources()).resources).toEqual([
      { uri: pdf.uri, ...pdf.frontmatter, mimeType: 'text/markdown', size: pdf.resources[0].size },
    ]);
    const [{ uriTemplate }] = (await client.listResourceTemplates()).resourceTemplates;
    const completing = { ref: { type: 'ref/resource', uri: uriTemplate }, argument: { name: 'slug', value: '' } };
    expect((await client.complete(completing)).completion.values).toEqual([]);
    await expect(skills.get('skill://other/SKILL.md')).rejects.toMatchObject({ code: -32602 });
    await expect(client.readResource({ uri: 'skill://pdf/other' })).rejects.toMatchObject({ code: -32602 });
  });
});

test('a SKILL.md that clients would refuse is served with its front matter mended', async () => {
  const { admin } = await createOrg(operator);
  const imported = (front: string) => `---\n${front}\n---\nThe body.\n`;
  await createFolder(admin, 'renamed', { 'SKILL.md': imported('name: Other Name\ndescription: Hi') });
  await createFolder(admin, 'bare', { 'SKILL.md': 'The body.\n' });
  await createFolder(admin, 'lower', { 'skill.md': imported('name: lower\ndescription: Hi') });
  await createFolder(admin, 'invalid', { 'SKILL.md': imported('name: invalid\ndescription: Fix: a bug') });
  await createFolder(admin, 'folded', { 'SKILL.md': imported('name: folded\ndescription: "Two\n  lines"') });
  await createFolder(admin, 'alias', { 'SKILL.md': imported('name: alias\ndescription: Hi\na: &x [1]\nb: *x') });
  await createSkill(admin, 'hopeless', { frontMatter: JSON.parse('{"hooks":{"__proto__":1}}') });
  await createSkill(admin, '2024', { description: '', template: 'The body.' });
  await createSkill(admin, 'loose', {
    description: `"A": ${'😀 '.repeat(600)}\n---\n`,
    template: 'The body.',
    frontMatter: { compatibility: ['git'], metadata: { version: 2, needs: { bins: ['jq'] } }, hooks: [{ a: ' b\n' }] },
  });

  const { skills } = await connectSkills('2026-07-28', TRANSPORTS.http(admin));
  const served = {};
  for (const entry of (await skills.list()).skills) {
    const { text, body } = await skills.read(entry);
    expect(parse(text.split('\n---\n')[0])).toEqual(entry.frontmatter);
    expect(body).toContain('The body.');
    served[entry.frontmatter.name] = entry.frontmatter;
  }
  expect(served).toMatchObject({
    2024: { description: 'The /2024 skill' },
    alias: { a: [1], b: [1] },
    bare: {},
    folded: { description: 'Two lines' },
    invalid: { description: 'Fix: a bug' },
    loose: {
      description: expect.stringMatching(/^"A": .{1,1018}…$/u),
      compatibility: '["git"]',
      metadata: { version: '2', needs: '{"bins":["jq"]}' },
      hooks: [{ a: ' b\n' }],
    },
    lower: { description: 'Hi' },
    renamed: { description: 'Hi' },
  });
  await expect(skills.get('skill://hopeless/SKILL.md')).rejects.toThrow('skillog install hopeless');
});

test('only what the caller can call is served, at the version called', async () => {
  const { admin, addMember } = await createOrg(operator);
  const ana = await addMember('ana');
  await createFolder(admin, 'private', { 'a.txt': 'Private' });
  const { id } = await createFolder(admin, 'shared', { 'a.txt': 'Live' }, { scope: 'global', name: 'team:shared' });
  await ok(admin.put(`/api/skills/${id}/labels/live`, { version: 1 }));
  await ok(admin.patch(`/api/skills/${id}`, { template: 'A draft', files: [] }));
  const textAt = async (uri: string) => (await ok(rpc(ana, 'resources/read', { uri }))).result.contents[0].text;

  expect(await urisOf(ana)).toEqual(['skill://shared/SKILL.md']);
  expect(await textAt('skill://shared/a.txt')).toBe('Live');
  expect(await textAt('skill://shared/SKILL.md')).not.toContain('A draft');
  const unknown = await errorOf(ana, 'resources/read', 'skill://unknown/a.txt');
  expect(unknown.code).toBe(-32602);
  for (const path of ['private/a.txt', 'shared/../private/a.txt', 'team-shared/a.txt', 'shared', 'shared/%', '']) {
    expect(await errorOf(ana, 'resources/read', `skill://${path}`)).toEqual(unknown);
    expect(await errorOf(ana, 'skills/get', `skill://${path}`)).toEqual(unknown);
  }
  for (const uri of ['skill://shared/a.txt', 5, undefined]) {
    expect((await errorOf(ana, 'skills/get', uri)).code).toBe(-32602);
  }
  expect((await rpc(ana, 'skills/list', { cursor: 'made up' })).body.error.code).toBe(-32602);

  await ok(admin.put(`/api/skills/${id}/labels/live`, { version: 2 }));
  expect(await textAt('skill://shared/SKILL.md')).toContain('A draft');
  expect(await errorOf(ana, 'resources/read', 'skill://shared/a.txt')).toEqual(unknown);
  await ok(admin.patch(`/api/skills/${id}`, { enabled: false }));
  expect(await urisOf(ana)).toEqual([]);
  expect(await errorOf(ana, 'skills/get', 'skill://shared/SKILL.md')).toEqual(unknown);
  expect(output.stderr).toBe('');
});

test('lists are paged, and leave out a skill past the limit on files', async () => {
  const { admin } = await createOrg(operator);
  const folderOf = (length: number) => Object.fromEntries(Array.from({ length }, (_, i) => [`${i}.txt`, '']));
  const slugs = Array.from({ length: 500 }, (_, i) => `s${1000 + i}`);
  await Promise.all(slugs.map((slug) => createSkill(admin, slug)));
  await createFolder(admin, 'at-limit', folderOf(511));
  await createFolder(admin, 'past-limit', folderOf(512));

  const { client, skills } = await connectSkills('2026-07-28', TRANSPORTS.http(admin));
  const uris = ['at-limit', ...slugs].map((slug) => `skill://${slug}/SKILL.md`);
  expect(await urisOf(admin)).toEqual(uris.slice(0, 499));
  expect((await skills.list()).skills.map(({ uri }) => uri)).toEqual(uris);
  expect((await client.listResources()).resources.map(({ uri }) => uri)).toEqual(uris);
  await expect(skills.get('skill://past-limit/SKILL.md')).rejects.toThrow('skillog install past-limit');
});

test('the largest file passes through skillog mcp, but not twice in a batch, nor in too large a skill', async () => {
  const { admin } = await createOrg(operator);
  const large = randomBytes(10 * MIB);
  await createFolder(admin, 'large', { 'a.bin': large });
  await createFolder(admin, 'too-large', { 'a.bin': large, 'b.bin': large });

  const { skills } = await connectSkills('2026-07-28', TRANSPORTS.stdio(admin));
  const { skills: entries } = await skills.list();
  expect(entries).toHaveLength(1);
  expect(large.equals((await skills.read(entries[0], 'a.bin')).bytes)).toBe(true);
  expect((await errorOf(admin, 'resources/read', 'skill://too-large/a.bin')).message).toContain('16 MiB');

  const read = (id: number) => ({
    jsonrpc: '2.0',
    id,
    method: 'resources/read',
    params: { uri: 'skill://large/a.bin' },
  });
  const [first, second] = await ok(admin.post(MCP, [read(1), read(2)]));
  expect(first.result.contents).toHaveLength(1);
  expect(second.error).toMatchObject({ code: -32602, message: expect.stringContaining('a request of its own') });
});
