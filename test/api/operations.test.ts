import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test, vi } from 'vitest';
import { ok } from '../support/http.js';
import { startLlmServer } from '../support/llm-server.js';
import { createOrg, createSkill, draft } from '../support/org.js';
import { startServer } from '../support/server.js';
import { openStream } from '../support/stream.js';

// Any server will do as a webhook's receiver.
const { url } = await startLlmServer();
const { operator, output } = await startServer({ args: ['--llm-url', url, '--webhook-hosts', new URL(url).host] });
const anyone = operator.as(undefined);

test.each([
  ['/healthz', 'application/json'],
  ['/readyz', 'application/json'],
  ['/metrics', 'text/plain'],
  ['/openapi.json', 'application/json'],
  ['/docs', 'text/html'],
  ['/docs/swagger-ui-bundle.js', 'javascript'],
])('%s needs no key', async (path, type) => {
  const { status, headers } = await anyone.get(path);
  expect([status, headers.get('content-type')]).toEqual([200, expect.stringContaining(type)]);
});

test('metrics count calls, and neither they nor the log name a tenant or a parameter', async () => {
  const { admin, addMember } = await createOrg(operator, 'enterprise', 'zebra-org');
  await ok(admin.put('/api/workspaces/zebra-team', {}));
  const member = await addMember('zebra-user', { 'zebra-team': 'editor' });
  const { id } = await createSkill(member, 'zebra-skill');
  await ok(member.invoke('/zebra-skill zebra@example.com', 'zebra-team'));
  await member.invoke('/zebra-skill input=zebra zebra', 'zebra-team');
  for (const path of [`/api/skills/${id}`, '/api/skills?q=zebra', '/zebra', '/zebra%']) await member.get(path);

  const { text } = await anyone.get('/metrics');
  expect(text).toContain('skillog_invocations_total{kind="skill"} 1');
  expect(text).toContain('skillog_masks_total{type="EMAIL"} 1');
  expect(text).toContain(
    'skillog_http_requests_total{method="POST",route="/api/workspaces/:ws/invoke",status="400"} 1',
  );
  expect(text + output.stdout + output.stderr).not.toMatch(new RegExp(`zebra|${id}`));
});

test('the alert rules and the docs name the metrics that there are', async () => {
  const namesIn = (text) => new Set(text.match(/skillog_\w+/g).map((name) => name.replace(/_(bucket|sum|count)$/, '')));
  const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
  const served = namesIn((await anyone.get('/metrics')).text);
  expect(namesIn(read('docs/operating.md'))).toEqual(served);
  expect([...served]).toEqual(expect.arrayContaining([...namesIn(read('deploy/alerts.yml'))]));
});

/** The documented schemas are open, for clients' sake. Closed, they also show a field that is not documented. */
const closed = (key: string, schema) =>
  schema?.type === 'object' && schema.properties ? { additionalProperties: false, ...schema } : schema;

test('every route of the API takes and answers what /openapi.json says', async () => {
  const { paths, components } = JSON.parse((await anyone.get('/openapi.json')).text, closed);
  const ajv = new Ajv2020({ keywords: ['components'], allowUnionTypes: true });
  const faultsOf = (content, type: string, value: unknown) =>
    ajv.validate({ ...content[type].schema, components }, value) ? [] : ajv.errors;
  const untried = new Set(Object.keys(paths).flatMap((path) => Object.keys(paths[path]).map((m) => `${m} ${path}`)));
  const values = {
    id: 'acme',
    ws: 'general',
    userId: 'ana',
    group: 'staff',
    n: '1',
    label: 'live',
    path: 'SKILL.md',
    subscriptionId: '',
  };
  let caller = operator;

  async function check(status: number, route: string, body?: object) {
    const [method, path] = route.split(' ');
    const { requestBody, responses, parameters, security } = paths[path][method];
    const inPath = parameters.filter((each) => each.in === 'path').map(({ name }) => `{${name}}`);
    expect(inPath.sort(), route).toEqual((path.match(/\{\w+\}/g) ?? []).sort());
    expect(security !== undefined, route).toBe(path.startsWith('/api/') && path !== '/api/login-providers');
    if (body) expect(faultsOf(requestBody.content, 'application/json', body), route).toEqual([]);

    const answer = await caller.send(
      method.toUpperCase(),
      path.replaceAll(/\{(\w+)\}/g, (_, name) => values[name]),
      body,
    );
    expect(answer.status, route).toBe(status);
    if (status < 300) expect(responses, route).toHaveProperty([status]);
    const { content } = responses[status] ?? responses[`${String(status)[0]}XX`] ?? responses.default;
    if (content === undefined) expect(answer.text).toBe('');
    else
      expect(
        faultsOf(content, answer.headers.get('content-type').split(';')[0], answer.body ?? answer.text),
        route,
      ).toEqual([]);
    untried.delete(route);
    return answer.body;
  }

  for (const path of ['/healthz', '/readyz', '/metrics', '/api/login-providers']) await check(200, `get ${path}`);
  await check(201, 'post /api/orgs', { id: 'acme', admin: 'root' });
  await check(200, 'get /api/orgs');
  await check(200, 'patch /api/orgs/{id}', { tier: 'community' });
  caller = operator.as((await check(201, 'post /api/orgs/{id}/admin-keys', { userId: 'root' })).key);
  await check(200, 'put /api/members/{userId}', { role: 'member' });
  await check(200, 'put /api/workspaces/{ws}', { name: 'General', publishes: true });
  await check(200, 'put /api/workspaces/{ws}/members/{userId}', { role: 'owner' });
  for (const [groups, role] of [
    ['/api/groups', 'auditor'],
    ['/api/workspaces/{ws}/groups', 'editor'],
  ]) {
    await check(200, `put ${groups}/{group}`, { role });
    await check(200, `get ${groups}`);
    await check(204, `delete ${groups}/{group}`);
  }
  const serviceKey = { service: true, name: 'chat', guests: ['general'], expiresAt: '2999-01-01T00:00:00Z' };
  values.id = (await check(201, 'post /api/keys', serviceKey)).id;
  await check(200, 'get /api/keys');
  await check(204, 'delete /api/keys/{id}');
  values.id = (await check(201, 'post /api/catalogs', { workspaceId: 'general' })).id;
  await check(200, 'get /api/catalogs');
  await check(204, 'delete /api/catalogs/{id}');

  for (const slug of ['a', 'b', 'c']) values.id = (await check(201, 'post /api/skills', draft(slug))).id;
  await check(402, 'post /api/skills', draft('d'));
  await check(400, 'patch /api/skills/{id}', { template: '{{x}}' });
  await check(200, 'patch /api/skills/{id}', { template: '<tools>', workspaceId: null });
  await check(200, 'post /api/skills/{id}/test', { params: {} });
  await check(200, 'post /api/preview', { skill: draft('d') });
  for (const body of [{ message: 'Hi' }, { message: '/a <tool_call> a@example.com' }, { skillCall: { slug: 'a' } }]) {
    await check(200, 'post /api/workspaces/{ws}/invoke', body);
  }
  await check(200, 'post /api/workspaces/{ws}/stages', { history: [], message: '/a a@example.com' });
  await check(422, 'post /api/workspaces/{ws}/invoke', { message: '/a', budgetTokens: 1 });
  await check(200, 'post /api/workspaces/{ws}/v1/chat/completions', { messages: [{ role: 'user', content: 'Hi' }] });
  await check(200, 'post /api/workspaces/{ws}/mcp', { jsonrpc: '2.0', id: 1, method: 'prompts/list' });
  await check(
    200,
    'post /api/workspaces/{ws}/mcp',
    [1, 2].map((id) => ({ jsonrpc: '2.0', id, method: 'ping' })),
  );
  await check(202, 'post /api/workspaces/{ws}/mcp', { jsonrpc: '2.0', method: 'notifications/initialized' });
  await check(400, 'post /api/workspaces/{ws}/mcp', {});
  await check(400, 'get /api/workspaces/{ws}/mcp');
  for (const path of ['/api/events', '/api/feed']) {
    (await openStream(caller, path)).close();
    expect(paths[path].get.responses[200].content).toHaveProperty(['text/event-stream']);
  }
  await check(200, 'put /api/dlp/policy', { types: { IP: 'block' } });
  const { sealed, text } = await check(200, 'post /api/dlp/mask', { text: 'a@example.com' });
  await check(200, 'post /api/dlp/unmask', { sealed, text, reason: 'Audit' });
  await check(200, 'put /api/skills/{id}/labels/{label}', { version: 1 });
  await check(200, 'post /api/skills/{id}/rollback', { version: 1, note: 'Back' });
  await check(204, 'delete /api/skills/{id}/labels/{label}');
  await check(204, 'delete /api/skills/{id}');
  await check(200, 'post /api/skills/{id}/restore');
  await check(204, 'post /api/skills/{id}/erase', { versions: [2], reason: 'Audit' });

  const [admin, skillId] = [caller, values.id];
  const publisher = (await createOrg(operator)).admin;
  await createSkill(publisher, 'followed', { scope: 'global' });
  const subscription = { url: publisher.url, key: publisher.key, slugs: ['followed'] };
  [caller, values.id] = [operator, 'acme'];
  await check(200, 'patch /api/orgs/{id}', { tier: 'enterprise' });
  values.subscriptionId = (await check(201, 'post /api/orgs/{id}/subscriptions', subscription)).id;
  await check(200, 'get /api/orgs/{id}/subscriptions');
  const arrived = async () => (await ok(admin.get('/api/skills?slug=followed'))).items[0]?.id;
  [caller, values.id] = [admin, await vi.waitUntil(arrived, { timeout: 30_000 })];
  await check(201, 'post /api/skills/{id}/fork', { slug: 'copy' });

  values.id = (await check(201, 'post /api/webhooks', { url, types: ['OrgCreated'], format: 'slack' })).id;
  await check(200, 'get /api/webhooks');
  await check(200, 'post /api/webhooks/{id}/test');
  await check(200, 'get /api/webhooks/{id}');
  await check(204, 'delete /api/webhooks/{id}');

  const approver = operator.as((await ok(operator.post('/api/orgs/acme/admin-keys', { userId: 'second' }))).key);
  for (const place of ['global', 'workspaces/{ws}'])
    await check(200, `put /api/review-rules/${place}`, { approvals: 1 });
  values.id = skillId;
  await check(200, 'patch /api/skills/{id}', { scope: 'global', maintainer: 'general', deprecated: 'Use /b' });
  for (const action of ['withdraw', 'reject', 'approve']) {
    [caller, values.id] = [admin, skillId];
    const { id } = await check(201, 'post /api/skills/{id}/reviews', { version: 1, note: 'Please' });
    await check(200, 'get /api/skills/{id}');
    [caller, values.id] = [action === 'withdraw' ? admin : approver, id];
    await check(200, `post /api/reviews/{id}/${action}`, { note: 'Why' });
    await check(200, 'get /api/reviews/{id}');
  }

  [caller, values.id] = [admin, skillId];
  for (const route of [...untried].filter((route) => route.startsWith('get'))) await check(200, route);
  for (const path of ['skills/{id}', 'workspaces/{ws}/members/{userId}', 'members/{userId}']) {
    await check(204, `delete /api/${path}`);
  }
  [caller, values.id] = [operator, 'acme'];
  await check(204, 'delete /api/orgs/{id}/subscriptions/{subscriptionId}');
  await check(201, 'post /api/orgs/{id}/subscriptions', subscription);
  await check(204, 'delete /api/orgs/{id}/subscriptions');
  expect([...untried]).toEqual([]);
});
