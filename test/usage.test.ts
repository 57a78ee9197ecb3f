import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { type Http, ok } from './support/http.js';
import { answersJson, DONE, event, type LlmServer, says, startLlmServer, streams } from './support/llm-server.js';
import { connect, eventually, MCP, REVISIONS, rpc, TRANSPORTS } from './support/mcp.js';
import { createOrg, createSkill } from './support/org.js';
import { type RunningServer, startServer } from './support/server.js';
import { usageAt, usageOf } from './support/usage.js';

let upstream: LlmServer;
let server: RunningServer;
let org: Awaited<ReturnType<typeof createOrg>>;
let admin: Http;
let id: string;

const GLOBAL = { scope: 'global' };
const user = (content: string) => ({ role: 'user', content });
const chat = (messages: object[], fields = {}) =>
  admin.post('/api/workspaces/general/v1/chat/completions', { model: 'small', messages, ...fields });
const callTool = (name: string, input: object) =>
  ok(rpc(admin, 'tools/call', { name, arguments: input }, `${MCP}?tools=true`));

beforeAll(async () => {
  upstream = await startLlmServer();
  server = await startServer({ args: ['--llm-url', upstream.url] });
  return upstream.stop;
});

beforeEach(async () => {
  upstream.script = says({ content: 'Hello' });
  org = await createOrg(server.operator);
  admin = org.admin;
  ({ id } = await createSkill(admin, 'echo', GLOBAL));
});

describe('usage', () => {
  it('is empty for a skill that was never called', async () => {
    const none = { calls: 0, lastCalledAt: null, byVersion: {}, byWorkspace: {}, inOtherWorkspaces: 0, byDay: {} };
    expect(await usageOf(admin, id)).toEqual(none);
  });

  it('counts each kind of call once, by the version that it got, and counts nothing else', async () => {
    const before = new Date().toISOString();
    const reply = { role: 'assistant', content: 'Hello' };
    await ok(admin.invoke('just talking'));
    await ok(admin.post(`/api/skills/${id}/test`, { params: { input: 'hi' } }));
    await callTool('search_skills', { q: 'echo' });
    const tooLarge = await admin.post('/api/workspaces/general/invoke', { message: '/echo hi', budgetTokens: 1 });
    expect(tooLarge.body.code).toBe('over_budget');
    await ok(chat([user('/echo hi'), reply, user('thanks')]));
    await ok(chat([user('/echo hi'), reply, { role: 'tool', tool_call_id: 'call_1', content: 'Done' }]));
    upstream.script = answersJson({ error: { message: 'Busy' } }, 429);
    expect((await chat([user('/echo hi')])).status).toBe(429);
    upstream.script = says({ content: 'Hello' });

    await ok(admin.invoke('/echo hi'));
    await ok(admin.post('/api/workspaces/general/invoke', { skillCall: { slug: 'echo' } }));
    await ok(rpc(admin, 'prompts/get', { name: 'echo' }));
    await callTool('call_skill', { slug: 'echo' });
    await ok(chat([user('/echo hi'), reply, user('/echo again')]));
    await ok(admin.put(`/api/skills/${id}/labels/old`, { version: 1 }));
    await ok(admin.patch(`/api/skills/${id}`, { template: 'Edited' }));
    await ok(admin.invoke('/echo@old hi'));
    await ok(admin.invoke('/echo hi'));

    await eventually(async () => expect((await usageOf(admin, id)).byVersion[2]).toBe(1));
    const usage = await usageOf(admin, id);
    expect(usage).toMatchObject({ calls: 7, byVersion: { 1: 6, 2: 1 }, byWorkspace: { general: 7 } });
    expect(usage.lastCalledAt > before).toBe(true);
    expect(Object.keys(usage.byDay).at(-1)).toBe(usage.lastCalledAt.slice(0, 10));
    expect(Object.values<number>(usage.byDay).reduce((sum, calls) => sum + calls)).toBe(7);
  });

  it('names only the workspaces that the reader can see', async () => {
    for (const workspace of ['constructor', 'merger', 'general']) {
      await ok(admin.put(`/api/workspaces/${workspace}`, {}));
      await ok(admin.invoke('/echo hi', workspace));
    }
    const [all, some] = [
      await usageAt(admin, id, 3),
      await usageOf(await org.addMember('ana', { constructor: 'viewer' }), id),
    ];
    expect([JSON.stringify(all.byWorkspace), all.inOtherWorkspaces]).toEqual([
      '{"constructor":1,"merger":1,"general":1}',
      0,
    ]);
    expect([JSON.stringify(some.byWorkspace), some.inOtherWorkspaces]).toEqual(['{"constructor":1}', 2]);
  });

  it('is for those who can see the skill, and for admins and auditors once it is deleted', async () => {
    const [ana, bo, cy] = [await org.addMember('ana'), await org.addMember('bo'), await org.addMember('cy', {})];
    await ok(admin.put('/api/members/cy', { role: 'auditor' }));
    const stranger = (await createOrg(server.operator)).admin;
    const own = await createSkill(ana, 'own', { scope: 'personal' });
    await ok(ana.invoke('/own hi'));
    const statuses = (skillId: string) =>
      Promise.all(
        [ana, bo, cy, admin, stranger].map(async (it) => (await it.get(`/api/skills/${skillId}/usage`)).status),
      );
    expect(await statuses(own.id)).toEqual([200, 404, 200, 200, 404]);
    await ok(ana.delete(`/api/skills/${own.id}`));
    expect(await statuses(own.id)).toEqual([404, 404, 200, 200, 404]);
    expect(await statuses('unknown')).toEqual([404, 404, 404, 404, 404]);
    await usageAt(cy, own.id, 1);
  });

  it('is exact after a stop, keeps what it showed after kill -9, and stays out of the journal', async () => {
    let running = await startServer({ ownProcess: true });
    const { admin: root } = await createOrg(running.operator);
    const skill = await createSkill(root, 'echo');
    const head = await ok(root.get('/api/audit/head'));
    async function restart(signal: NodeJS.Signals) {
      await running.stop(signal);
      running = await startServer({ ownProcess: true, cwd: running.cwd });
      return (await usageOf(root.at(running.url), skill.id)).calls;
    }
    await ok(root.invoke('/echo hi'));
    expect(await restart('SIGTERM')).toBe(1);
    await ok(root.at(running.url).invoke('/echo hi'));
    await usageAt(root.at(running.url), skill.id, 2);
    expect(await restart('SIGKILL')).toBe(2);
    expect(await ok(root.at(running.url).get('/api/audit/head'))).toEqual(head);
  });

  it('is the only thing that a damaged side store takes away', async () => {
    const first = await startServer();
    const { admin: root } = await createOrg(first.operator);
    const skill = await createSkill(root, 'echo');
    await first.stop();
    writeFileSync(join(first.cwd, '.skillog', 'side.db'), 'garbage'.repeat(1000));
    const second = await startServer({ cwd: first.cwd });
    expect((await ok(root.at(second.url).invoke('/echo hi'))).prompt).toBe('echo: hi');
    expect((await root.at(second.url).get(`/api/skills/${skill.id}/usage`)).body.code).toBe('unavailable');
    expect(second.output.stderr).toMatch(/side.db is damaged.*Delete it/);
  });
});

describe('a deprecated skill', () => {
  const message = 'Use "/résumé" 100% of the time 🙂';
  const warnings = [{ code: 'deprecated', message: `/echo is deprecated: ${message}` }];
  const deprecate = (deprecated: string | null) => ok(admin.patch(`/api/skills/${id}`, { deprecated }));
  const palette = async () => (await ok(admin.get('/api/workspaces/general/palette?q=echo'))).items[0];

  it('warns its callers, also of a version from before, and tells no LLM', async () => {
    await ok(admin.put(`/api/skills/${id}/labels/live`, { version: 1 }));
    const before = await ok(admin.invoke('/echo hi'));
    await deprecate(message);
    expect(await ok(admin.invoke('/echo hi'))).toEqual({ ...before, warnings });
    expect((await palette()).deprecated).toBe(message);

    const uri = 'skill://echo/SKILL.md';
    const results = [
      (await ok(rpc(admin, 'prompts/list'))).result.prompts[0],
      (await ok(rpc(admin, 'prompts/get', { name: 'echo' }))).result,
      (await ok(rpc(admin, 'skills/get', { uri }))).result,
      (await ok(rpc(admin, 'resources/read', { uri }))).result,
      (await callTool('call_skill', { slug: 'echo' })).result,
    ];
    for (const { _meta, ...rest } of results) {
      expect(_meta.warnings).toEqual(warnings);
      expect(JSON.stringify(rest)).not.toContain('résumé');
    }
    const forLlms = [
      await callTool('search_skills', { q: 'echo' }),
      await ok(admin.get('/api/workspaces/general/tools')),
    ];
    expect(JSON.stringify(forLlms)).not.toContain('résumé');

    await deprecate(null);
    expect(await ok(admin.invoke('/echo hi'))).toEqual(before);
    expect(await palette()).not.toHaveProperty('deprecated');
  });

  it('changes the list of MCP prompts, though the version that is served stays', async () => {
    await ok(admin.put(`/api/skills/${id}/labels/live`, { version: 1 }));
    const { hears } = await connect(REVISIONS[0], TRANSPORTS.http(admin));
    await deprecate(message);
    await hears(1);
  });

  it.each([false, true])('warns in a header of the chat gateway, with stream: %s', async (stream) => {
    if (stream) upstream.script = streams(event({ content: 'Hello' }, 'stop'), DONE);
    await deprecate(message);
    const { headers } = await chat([user('/echo hi')], { stream });
    expect(headers.get('skillog-warning')).toBe(
      'deprecated;message=%"/echo is deprecated: Use %22/r%c3%a9sum%c3%a9%22 100%25 of the time %f0%9f%99%82"',
    );
    expect(upstream.last.text).not.toContain('deprecated');
    expect((await chat([user('/echo hi'), user('thanks')], { stream })).headers.has('skillog-warning')).toBe(false);
  });

  it('keeps that header short enough for a proxy', async () => {
    await deprecate('語'.repeat(500));
    const header = (await chat([user('/echo hi')])).headers.get('skillog-warning')!;
    expect(header.length).toBeLessThan(2048);
    expect(decodeURIComponent(header.slice('deprecated;message=%"'.length))).toMatch(/: 語+\.\.\."$/);
  });
});
