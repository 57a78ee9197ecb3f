import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { cliOf } from './support/cli.js';
import { ok } from './support/http.js';
import { connect, eventually, listen, MCP, REVISIONS, rpc, TRANSPORTS } from './support/mcp.js';
import { createOrg, createSkill } from './support/org.js';
import { BIN, startServer, tempDir } from './support/server.js';

const { operator, url, output } = await startServer({ args: ['--rate-limit', '0', '--call-log'] });

const LETTER = {
  name: 'Letter',
  template: '{{text}} ({{tone}}, {{copies}}, {{urgent}}) from {{sender}}',
  strict: true,
  inputSchema: {
    type: 'object',
    properties: {
      tone: { enum: ['Formal', 'friendly', 'curt'], description: 'How it sounds' },
      urgent: { type: 'boolean', default: false },
      sender: { type: 'string' },
      copies: { type: 'integer' },
      text: { type: 'string', description: 'What to say' },
    },
    required: ['tone', 'text', 'copies', 'urgent', 'sender'],
    additionalProperties: false,
  },
  defaultParams: { tone: 'curt', sender: 'office@example.com' },
};

describe.each(REVISIONS)('the official client for %s', (revision) => {
  test.each(['http', 'stdio'])('lists, gets, completes and hears of a change over %s', async (transport) => {
    const { admin, addMember, id: org } = await createOrg(operator);
    const ana = await addMember('ana');
    const letter = await createSkill(admin, 'letter', { ...LETTER, scope: 'global' });
    await createSkill(admin, 'private');
    const { client, heard, hears, names } = await connect(revision, TRANSPORTS[transport](ana));
    expect(client.getServerCapabilities()).toEqual({
      prompts: { listChanged: true },
      completions: {},
      resources: { listChanged: true },
      extensions: { 'io.modelcontextprotocol/skills': {} },
    });

    const list = await client.listPrompts();
    expect(list.prompts).toMatchObject([{ name: 'letter', title: 'Letter', description: 'The skill letter' }]);
    expect(list.prompts[0].arguments).toEqual([
      { name: 'text', description: 'What to say', required: true },
      { name: 'copies', required: true },
      { name: 'tone', description: 'How it sounds (default: "curt")', required: false },
      { name: 'urgent', description: '(default: false)', required: false },
      { name: 'sender', required: false },
    ]);
    if (revision === '2026-07-28') expect(list).toMatchObject({ cacheScope: 'private', ttlMs: 0 });

    const words = 'Write to ana@example.com';
    const got = await client.getPrompt({ name: 'letter', arguments: { text: words, copies: '2', tone: '' } });
    const skillCall = { slug: 'letter', params: { text: words, copies: 2 } };
    const { context, prompt } = await ok(ana.post('/api/workspaces/general/invoke', { skillCall }));
    expect(prompt).toBe('Write to [EMAIL_2] (curt, 2, false) from [EMAIL_1]');
    expect(got.messages).toEqual([{ role: 'user', content: { type: 'text', text: context.content } }]);
    const unmasking = { sealed: got._meta.sealed, text: '[EMAIL_2]', reason: 'Test' };
    expect(await ok(admin.post('/api/dlp/unmask', unmasking))).toMatchObject({ text: 'ana@example.com' });
    await eventually(() => expect(output.stdout.split(`"org":"${org}"`)).toHaveLength(3));

    for (const [params, message] of [
      [{ name: 'private' }, 'no such skill'],
      [{ name: 'letter@beta' }, 'no such skill'],
      [{ name: 'letter' }, 'copies'],
      [{ name: 'letter', arguments: { text: 'Hi', copies: '2.5' } }, 'copies'],
    ] as const) {
      await expect(client.getPrompt(params)).rejects.toMatchObject({
        code: -32602,
        message: expect.stringContaining(message),
      });
    }

    const complete = async (name: string, value: string) =>
      (await client.complete({ ref: { type: 'ref/prompt', name: 'letter' }, argument: { name, value } })).completion;
    expect(await complete('tone', 'f')).toEqual({ values: ['Formal', 'friendly'], total: 2, hasMore: false });
    expect((await complete('urgent', '')).values).toEqual(['true', 'false']);
    expect((await complete('text', '')).values).toEqual([]);

    await createSkill(ana, 'mine');
    await hears(1);
    expect(await names()).toEqual(['letter', 'mine']);
    await ok(admin.patch(`/api/skills/${letter.id}`, { enabled: false }));
    await hears(2);
    expect(await names()).toEqual(['mine']);
    expect((await client.listResources()).resources).toMatchObject([{ uri: 'skill://mine/SKILL.md' }]);
    expect(heard).toMatchObject({ resourceChanges: 2, errors: [] });
  });

  test('hears nothing of what leaves its own list as it was', async () => {
    const { admin, addMember } = await createOrg(operator);
    const [ana, ben] = [await addMember('ana'), await addMember('ben')];
    const { id } = await createSkill(admin, 'shared', { scope: 'global' });
    await ok(admin.put(`/api/skills/${id}/labels/live`, { version: 1 }));
    const [anas, bens] = [await connect(revision, TRANSPORTS.http(ana)), await connect(revision, TRANSPORTS.http(ben))];

    await ok(admin.patch(`/api/skills/${id}`, { description: 'A draft' }));
    await createSkill(ben, 'bens');
    await bens.hears(1);
    await createSkill(ben, 'bens-too');
    await bens.hears(2);
    expect(anas.heard.changes).toBe(0);
    await ok(admin.put(`/api/skills/${id}/labels/live`, { version: 2 }));
    await anas.hears(1);
  });
});

test('a list is paged, and labels and the policy hold', async () => {
  const { admin } = await createOrg(operator);
  const slugs = Array.from({ length: 501 }, (_, i) => `s${1000 + i}`);
  const [{ id }] = await Promise.all(slugs.map((slug) => createSkill(admin, slug)));
  const first = (await ok(rpc(admin, 'prompts/list'))).result;
  const second = (await ok(rpc(admin, 'prompts/list', { cursor: first.nextCursor }))).result;
  expect([...first.prompts, ...second.prompts].map(({ name }) => name)).toEqual(slugs);
  expect([first.prompts.length, second.nextCursor]).toEqual([500, undefined]);

  await ok(admin.put(`/api/skills/${id}/labels/old`, { version: 1 }));
  await ok(admin.patch(`/api/skills/${id}`, { template: 'New' }));
  expect((await ok(rpc(admin, 'prompts/get', { name: 'S1000@old' }))).result._meta.skill.version).toBe(1);

  await ok(admin.put('/api/dlp/policy', { types: { EMAIL: 'block' } }));
  const blocked = await rpc(admin, 'prompts/get', { name: 's1001', arguments: { input: 'ana@example.com' } });
  expect(blocked.body.error).toMatchObject({ code: -32602, data: { code: 'dlp_blocked' } });
  expect(blocked.text).not.toContain('ana@');
  expect(blocked.headers.get('cache-control')).toBe('no-store');
});

test('bad requests are answered, and never with 500', async () => {
  const { admin } = await createOrg(operator);
  await createSkill(admin, 'echo');
  const codeOf = async (method: string, params?: unknown) => (await rpc(admin, method, params)).body.error.code;
  expect(await codeOf('tools/list')).toBe(-32601);
  expect(await codeOf('prompts/list', { cursor: 'made up' })).toBe(-32602);
  expect(await codeOf('prompts/get')).toBe(-32602);
  expect(await codeOf('prompts/get', { name: 'echo', arguments: { input: 5 } })).toBe(-32602);
  const argument = { name: 'input', value: '' };
  expect(await codeOf('completion/complete', { ref: { type: 'ref/resource', uri: 'a:b' }, argument })).toBe(-32602);

  const pings = (length: number) => Array.from({ length }, (_, id) => ({ jsonrpc: '2.0', id, method: 'ping' }));
  expect(await ok(admin.post(MCP, pings(10)))).toHaveLength(10);
  for (const body of [undefined, 'null', '5', '{', {}, [], pings(11), { method: 'subscriptions/listen' }]) {
    expect((await admin.post(MCP, body)).status, JSON.stringify(body)).toBe(400);
  }
  expect(output.stderr).toBe('');
});

test.each([
  [200, {}],
  [200, { host: 'localhost:7400', origin: 'http://localhost:6274' }],
  [200, { origin: 'vscode-file://vscode-app' }],
  [200, { host: 'skills.example', 'x-forwarded-for': '192.0.2.1' }],
  [200, { host: 'skills.example', 'x-forwarded-proto': 'https', origin: 'https://skills.example' }],
  [200, { 'x-forwarded-host': 'skills.example', origin: 'https://skills.example' }],
  [403, { host: 'other.example' }],
  [403, { host: 'localhost.other.example' }],
  [403, { origin: 'https://other.example' }],
  [403, { origin: 'null' }],
  [403, { host: 'other.example', origin: 'http://other.example', 'x-forwarded-for': '192.0.2.1' }],
])('%i for the headers %j', async (status, headers) => {
  const { admin } = await createOrg(operator);
  const sending = request(url + MCP, { method: 'POST', headers: { ...headers, authorization: `Bearer ${admin.key}` } });
  const [response] = await once(sending.end('{"jsonrpc":"2.0","id":1,"method":"ping"}'), 'response');
  expect(response.resume().statusCode).toBe(status);
});

test('streams end when their caller loses the key or the workspace', async () => {
  const { admin, addMember } = await createOrg(operator);
  for (const [user, path] of [
    ['ana', '/api/members/ana'],
    ['ben', '/api/workspaces/general/members/ben'],
  ]) {
    const caller = await addMember(user);
    const [earlier, { heard }] = [await listen(caller), await connect('2026-07-28', TRANSPORTS.http(caller))];
    await ok(admin.delete(path));
    expect(await earlier.text).toBe(': open\n\n');
    await eventually(() => expect(heard).toMatchObject({ hasEnded: true, changes: 0 }));
  }
});

test('a user has at most 50 streams, and a closed one frees its place', async () => {
  const { admin } = await createOrg(operator);
  const [one, rest] = [new AbortController(), new AbortController()];
  await connect('2026-07-28', TRANSPORTS.http(admin));
  await listen(admin, one.signal);
  const streams = await Promise.all(Array.from({ length: 49 }, () => listen(admin, rest.signal)));
  expect(streams.filter(({ status }) => status !== 200)).toMatchObject([{ status: 429 }]);
  expect((await listen((await createOrg(operator)).admin, rest.signal)).status).toBe(200);
  one.abort();
  await eventually(async () => expect((await listen(admin, rest.signal)).status).toBe(200));
  rest.abort();
});

test('SIGTERM ends the streams, and clients that come back hear what they missed', async () => {
  const first = await startServer({ ownProcess: true });
  const { admin } = await createOrg(first.operator);
  const [stdio, earlier, newest] = await Promise.all([
    connect('2026-07-28', TRANSPORTS.stdio(admin)),
    connect('2025-11-25', TRANSPORTS.http(admin)),
    connect('2026-07-28', TRANSPORTS.http(admin)),
  ]);
  expect(await first.stop()).toBe(0);
  await eventually(() => expect(newest.heard.hasEnded).toBe(true));
  await expect(stdio.names()).rejects.toThrow('Cannot reach');

  // A stream on which nothing happens must not cost a client its place.
  const samePlace = { cwd: first.cwd, args: ['--port', new URL(first.url).port] };
  const streamsBefore = earlier.heard.streams;
  const quiet = await startServer(samePlace);
  await eventually(() => expect(earlier.heard.streams).toBeGreaterThan(streamsBefore));
  await quiet.stop();

  const elsewhere = await startServer({ cwd: first.cwd });
  await createSkill(admin.at(elsewhere.url), 'meanwhile');
  await elsewhere.stop();
  await startServer(samePlace);
  for (const { hears, names } of [stdio, earlier]) {
    await hears(1);
    expect(await names()).toEqual(['meanwhile']);
  }
});

test('skillog mcp writes only protocol, ends with its input, and explains a bad start', async () => {
  const { admin } = await createOrg(operator);
  const cli = cliOf({ cwd: tempDir(), env: { SKILLOG_URL: url, SKILLOG_KEY: admin.key }, ownProcess: true });
  const child = cli.start('mcp');
  let stdout = '';
  child.stdout.on('data', (chunk) => (stdout += chunk));
  child.stdin.write('{"not":"MCP"}\r\n{"jsonrpc":"2.0","id":1,"method":"prompts/list"}\r\n');
  await eventually(() => expect(stdout).toContain('\n'));
  child.stdin.end();
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect([code, JSON.parse(stdout)]).toEqual([0, { jsonrpc: '2.0', id: 1, result: { prompts: [] } }]);
  expect(stderr).toContain('not an MCP message');

  expect(await cli.run('mcp')).toEqual({ code: 0, stdout: '', stderr: '' });
  const refused = await cli.run('mcp', '--workspace', 'nowhere');
  expect(refused).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('no such workspace') });
});

test.each(['claude-code', 'claude-desktop', 'cursor', 'vscode'])('the settings for %s connect', async (name) => {
  const read = (path: string) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');
  const file = read(`examples/mcp/${name}.json`);
  expect(read('docs/mcp.md')).toContain(file);

  const { admin } = await createOrg(operator);
  await createSkill(admin, 'echo');
  const filled = file.replace('http://127.0.0.1:7400', url).replace(/\$\{[^}]+\}|YOUR_KEY/, admin.key);
  const settings = JSON.parse(filled);
  const entry = (settings.mcpServers ?? settings.servers).skillog;
  const installed = entry.command === 'skillog' && { command: process.execPath, args: [BIN, ...entry.args] };
  expect(await (await connect('2025-11-25', { ...entry, ...installed })).names()).toEqual(['echo']);
});
