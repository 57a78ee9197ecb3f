import { randomBytes } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Webhook } from 'standardwebhooks';
import { beforeAll, describe, expect, it } from 'vitest';
import { auditExport } from './support/backups.js';
import { checkoutOf } from './support/checkout.js';
import { cliOf } from './support/cli.js';
import { ok } from './support/http.js';
import { createOrg, createSkill } from './support/org.js';
import {
  addWebhook,
  answers,
  type Delivery,
  LOOPBACK_HOOKS,
  neverAnswers,
  PATIENTLY,
  startReceiver,
} from './support/receiver.js';
import { refusalToStart, type RunningServer, SECRETS, startServer, tempDir } from './support/server.js';
import { upload } from './support/skill-files.js';

const SHARED = { scope: 'workspace', workspaceId: 'general' };
const CAUGHT_UP = { state: 'ok', behind: 0, lastError: null };

const verify = (secret: string, { text, headers }: Delivery) =>
  new Webhook(secret).verify(text, headers as Record<string, string>);

async function hookedOrg(server: RunningServer, fields: object = {}) {
  const [org, receiver] = [await createOrg(server.operator), await startReceiver()];
  return { ...org, receiver, hook: await addWebhook(org.admin, receiver.url, fields) };
}

describe('a webhook', () => {
  let server: RunningServer;
  beforeAll(async () => void (server = await startServer({ args: LOOPBACK_HOOKS })));

  it("gets its org's later events once each, in order and signed", async () => {
    const { id: org, admin, addMember, receiver, hook } = await hookedOrg(server);
    const skill = await createSkill(admin, 'tidy', { ...SHARED, description: 'Räumt auf 🧹' });
    await createSkill((await createOrg(server.operator)).admin, 'elsewhere');
    await addMember('ana');
    await hook.until({ ...CAUGHT_UP, lastDeliveredAt: expect.any(String) });

    expect(receiver.seqs()).toEqual(await hook.due());
    for (const delivery of receiver.deliveries) expect(verify(hook.secret, delivery)).toEqual(delivery.body);
    expect(() => verify(`whsec_${randomBytes(32).toString('base64')}`, receiver.deliveries[0])).toThrow();
    expect(receiver.deliveries[0].headers['content-type']).toMatch(/^application\/cloudevents\+json/);
    expect(receiver.deliveries[0].body).toMatchObject({
      specversion: '1.0',
      id: `${org}:${hook.seq + 1}`,
      type: 'SkillCreated',
      subject: skill.id,
      actor: 'root',
      data: { slug: 'tidy', template: skill.template, description: 'Räumt auf 🧹' },
    });
  });

  it('gives a receiver heads that `audit verify` accepts', async () => {
    const { admin, receiver, hook } = await hookedOrg(server);
    for (const slug of ['one', 'two']) await createSkill(admin, slug);
    await hook.until(CAUGHT_UP);
    const cwd = tempDir();
    writeFileSync(join(cwd, 'audit.jsonl'), await auditExport(admin));

    expect(receiver.deliveries.at(-1).body.commithash).toBe((await ok(admin.get('/api/audit/head'))).hash);
    for (const { body } of receiver.deliveries) {
      const { stdout } = await cliOf({ cwd }).ok('audit', 'verify', 'audit.jsonl', '--json', '--head', body.commithash);
      expect(JSON.parse(stdout)).toMatchObject({ ok: true, proved: body.commitnumber });
    }
  });

  it('gets no personal text, erased text, file or secret', async () => {
    const { admin, keyFor, receiver, hook } = await hookedOrg(server);
    receiver.reply = answers(503);
    const leak = await createSkill(admin, 'leak', {
      ...SHARED,
      template: 'Wintermute {{input}}',
      deprecated: 'Wintermute',
    });
    await hook.until({ state: 'failing' });
    await ok(admin.patch(`/api/skills/${leak.id}`, { template: 'Clean {{input}}', deprecated: null }));
    await ok(admin.post(`/api/skills/${leak.id}/erase`, { versions: [1], reason: 'a leak' }));
    const own = await createSkill(admin, 'own', { template: 'Wintermute {{input}}', description: 'Wintermute' });
    await ok(admin.patch(`/api/skills/${own.id}`, { deprecated: 'Wintermute', syncSource: 'Wintermute' }));
    await ok(admin.put(`/api/skills/${own.id}/labels/live`, { version: 1 }));
    await ok(upload(admin, {}, { 'notes.txt': 'Wintermute' }, leak.id));
    await keyFor({ userId: 'root' });
    await addWebhook(admin, receiver.url, { types: ['TierChanged'] });
    receiver.reply = answers(200);
    await hook.until(CAUGHT_UP);

    const sent = receiver.accepted().map(({ text }) => text);
    expect(receiver.seqs()).toEqual(await hook.due());
    expect(sent.join()).toContain('FilePartStored');
    expect(sent.filter((text) => /Wintermute|V2ludGVybXV0ZQ|"secret"|sealed|"salt"/.test(text))).toEqual([]);
  });

  it('gets only the types that it names, however many others lie between', async () => {
    const { admin, receiver, hook } = await hookedOrg(server, { types: ['SkillCreated', 'SkillTombstoned'] });
    receiver.reply = answers(503);
    const { id } = await createSkill(admin, 'tidy');
    await Promise.all(Array.from({ length: 210 }, (_, i) => ok(admin.put(`/api/members/m${i}`, { role: 'member' }))));
    await ok(admin.delete(`/api/skills/${id}`));
    await ok(admin.put('/api/workspaces/last', {}));
    receiver.reply = answers(200);
    await hook.until(CAUGHT_UP);
    expect(receiver.accepted().map(({ body }) => body.type)).toEqual(['SkillCreated', 'SkillTombstoned']);
  });

  it("gets a line for Slack, in which users' text is only text", async () => {
    const { admin, receiver, hook } = await hookedOrg(server, { format: 'slack' });
    await createSkill(admin, 'tidy', SHARED);
    await ok(admin.put('/api/workspaces/ops', { name: '<!channel> & <@U1>' }));
    await hook.until(CAUGHT_UP);
    expect(receiver.deliveries.map((delivery) => verify(hook.secret, delivery))).toMatchObject([
      { text: 'root created /tidy in general', mrkdwn: false },
      { text: 'root set up the workspace ops as “&lt;!channel&gt; &amp; &lt;@\u200bU1&gt;”' },
    ]);
  });

  it('tells Slack of uploads only if it names them, and of a deprecation with its message', async () => {
    const { admin, receiver, hook } = await hookedOrg(server, { format: 'slack' });
    const asking = await startReceiver();
    await addWebhook(admin, asking.url, { format: 'slack', types: ['FilePartStored'] });
    const { id } = await createSkill(admin, 'tidy', SHARED);
    await ok(upload(admin, {}, { 'notes.txt': 'Hello' }, id));
    for (const deprecated of ['Use /neat', null]) await ok(admin.patch(`/api/skills/${id}`, { deprecated }));
    await Promise.all([hook.until(CAUGHT_UP), asking.until(1)]);
    expect(receiver.deliveries.slice(2).map(({ body }) => body.text)).toEqual([
      'root changed the files of /tidy in general',
      'root deprecated /tidy in general: Use /neat',
      'root removed the deprecation of /tidy in general',
    ]);
    expect(asking.deliveries[0].body.text).toBe('root uploaded 5 bytes of a file');
  });

  it('gets a refused event again under the same id, and no later one before that', async () => {
    const { admin, receiver, hook } = await hookedOrg(server);
    receiver.reply = answers(500);
    for (const slug of ['one', 'two']) await createSkill(admin, slug);
    await receiver.until(2);
    await hook.until({ state: 'failing', behind: 2, lastError: 'The receiver answered 500.', lastDeliveredAt: null });
    expect((await server.operator.get('/metrics')).text).toMatch(/^skillog_webhooks_failing\S* [1-9]/m);
    receiver.reply = answers(200);
    await hook.until(CAUGHT_UP);

    const ids = receiver.deliveries.map(({ headers }) => headers['webhook-id']);
    expect(new Set(ids.slice(0, -1)).size).toBe(1);
    expect(ids.at(-1)).not.toBe(ids[0]);
    expect(receiver.seqs()).toEqual(await hook.due());
    expect((await server.operator.get('/metrics')).text).toMatch(/^skillog_webhook_attempts_total.*"failed"} [1-9]/m);
  });

  it('is not held up by a silent receiver, or by an answer without end', async () => {
    const { admin, receiver, hook } = await hookedOrg(server);
    const silent = await startReceiver(neverAnswers);
    const stuck = await addWebhook(admin, silent.url);
    receiver.reply = (response) => response.writeHead(200).write('and so on');
    for (const slug of ['one', 'two', 'three']) await createSkill(admin, slug);
    await hook.until(CAUGHT_UP);
    // Its first attempt has not even timed out.
    expect(await stuck.status()).toMatchObject({ behind: 3, lastError: null });
  });

  it('follows no redirect', async () => {
    const { admin, receiver, hook } = await hookedOrg(server);
    const target = await startReceiver();
    receiver.reply = answers(307, { location: target.url });
    await createSkill(admin, 'tidy');
    await hook.until({ lastError: 'The receiver answered 307. Redirects are not followed.' });
    expect(target.deliveries).toEqual([]);
  });

  it('can be tested by an admin who can write, which leaves its place alone', async () => {
    const { admin, addMember, keyFor, receiver, hook } = await hookedOrg(server, { types: ['SkillCreated'] });
    const others = [await addMember('ana'), await keyFor({ userId: 'root', readOnly: true })];
    for (const other of others) expect((await other.post(`${hook.path}/test`)).status).toBe(403);
    expect((await (await createOrg(server.operator)).admin.post(`${hook.path}/test`)).status).toBe(404);
    await hook.until(CAUGHT_UP);
    const before = [await hook.status(), await hook.due()];

    expect(await ok(admin.post(`${hook.path}/test`))).toEqual({ delivered: true, status: 204, error: null });
    receiver.reply = answers(429, { 'retry-after': '5' });
    const error = 'The receiver answered 429.';
    expect(await ok(admin.post(`${hook.path}/test`))).toEqual({ delivered: false, status: 429, error });
    expect([await hook.status(), await hook.due()]).toEqual(before);
    expect(receiver.deliveries).toHaveLength(2);
    expect(verify(hook.secret, receiver.deliveries[0])).toMatchObject({ type: 'WebhookTest', actor: 'root' });
    expect(receiver.deliveries[0].body).not.toHaveProperty('seq');
  });

  it('gets nothing once it is deleted', async () => {
    const { admin, receiver, hook } = await hookedOrg(server, { types: ['SkillCreated', 'WebhookRemoved'] });
    const witness = await addWebhook(admin, (await startReceiver()).url, { name: 'witness' });
    await ok(admin.delete(hook.path));
    await createSkill(admin, 'tidy');
    await witness.until(CAUGHT_UP);
    expect(receiver.deliveries).toEqual([]);
    expect((await ok(admin.get('/api/webhooks'))).items).toMatchObject([{ id: witness.id, name: 'witness' }]);
    expect((await admin.delete(hook.path)).status).toBe(404);
  });

  it('shows its secret once, and its URL never', async () => {
    const { admin } = await createOrg(server.operator);
    const [receiver, token] = [await startReceiver(), randomBytes(12).toString('hex')];
    const url = `${receiver.url}/${token}?key=${token}`;
    const once = admin.with({ 'idempotency-key': 'first' });
    const hook = await addWebhook(once, url);
    expect(await ok(once.post('/api/webhooks', { url }))).toMatchObject({ id: hook.id, secret: null });
    await ok(admin.post(`${hook.path}/test`));
    expect(receiver.deliveries[0].path).toBe(`/${token}?key=${token}`);
    receiver.stop();
    await createSkill(admin, 'tidy');
    await hook.until({ lastError: 'The receiver refused the connection.' });

    const reads = ['/api/webhooks', '/api/events', '/api/audit/export'].map((path) => admin.get(path));
    const shown = (await Promise.all([...reads, admin.post(`${hook.path}/test`)])).map(({ text }) => text);
    const data = join(server.cwd, '.skillog');
    const stored = readdirSync(data).map((name) => readFileSync(join(data, name), 'latin1'));
    const everything = [...shown, ...stored, server.output.stderr].join();
    for (const hidden of [token, `127.0.0.1:${receiver.port}`, hook.secret.slice('whsec_'.length)]) {
      expect(everything.includes(hidden), hidden).toBe(false);
    }
    const [sealed] = /v1\.[\w-]{40,}/.exec(shown[2]);
    expect((await admin.post('/api/dlp/unmask', { sealed, text: 'key', reason: 'curious' })).body.detail).toMatch(
      /exactly as/,
    );
  });

  it('is refused for a bad URL or type, and past the limit', async () => {
    const { admin } = await createOrg(server.operator);
    const { url, port } = await startReceiver();
    const refused = [
      { url: `http://localhost:${port}/hidden` },
      { url: `http://127.0.0.1@localhost:${port}/hidden` },
      { url: `http://user:hidden@127.0.0.1:${port}` },
      { url: `ftp://127.0.0.1:${port}/hidden` },
      { url: 'hidden' },
      ...['\n', '\t', ' ', '\0', '\u00a0', '\u200b'].map((character) => ({ url: `${url}/hidden${character}path` })),
      { url: `${url}/${'hidden'.repeat(400)}` },
      ...[['SkillMade'], ['constructor'], [], [1], 'SkillCreated'].map((types) => ({ url, types })),
      { url, format: 'xml' },
    ];
    for (const body of refused) {
      const { status, text } = await admin.post('/api/webhooks', body);
      expect([status, text.includes('hidden')], text).toEqual([400, false]);
    }
    for (let i = 0; i < 20; i++) await addWebhook(admin, url, { types: ['TierChanged'] });
    expect((await admin.post('/api/webhooks', { url })).body.detail).toMatch(/at most 20 webhooks/);
  });
});

describe('webhooks through restarts', () => {
  it('resume after kill -9 at the event that was under way', async () => {
    const options = { args: LOOPBACK_HOOKS, cwd: tempDir(), ownProcess: true };
    const first = await startServer(options);
    const { admin, receiver, hook } = await hookedOrg(first);
    await createSkill(admin, 'one');
    await hook.until(CAUGHT_UP);
    receiver.reply = neverAnswers;
    for (const slug of ['two', 'three']) await createSkill(admin, slug);
    await receiver.until(2);
    await first.stop('SIGKILL');

    receiver.reply = answers(200);
    const second = await startServer(options);
    await hook.until(CAUGHT_UP, admin.at(second.url));
    expect(receiver.deliveries.map(({ body }) => body.data.slug)).toEqual(['one', 'two', 'two', 'three']);
  }, 90_000);

  it('cut off a silent receiver at a stop, and wait while their host or seal key is missing', async () => {
    const cwd = tempDir();
    let server = await startServer({ cwd, args: LOOPBACK_HOOKS });
    const { admin, receiver, hook } = await hookedOrg(server);
    receiver.reply = neverAnswers;
    await createSkill(admin, 'tidy');
    await receiver.until(1);
    receiver.reply = answers(200);
    async function restart(options: object, status: object) {
      await server.stop();
      server = await startServer({ cwd, ...options });
      await hook.until(status, admin.at(server.url));
    }

    await restart({}, { behind: 1, lastError: expect.stringContaining('--webhook-hosts') });
    expect((await ok(admin.at(server.url).post(`${hook.path}/test`))).delivered).toBe(false);
    expect((await admin.at(server.url).post('/api/webhooks', { url: receiver.url })).status).toBe(400);
    const env = { ...SECRETS, SKILLOG_WEBHOOK_HOSTS: `127.0.0.1:${receiver.port}` };
    const otherKey = { SKILLOG_SEAL_KEY: randomBytes(32).toString('base64') };
    await restart({ env: { ...env, ...otherKey } }, { lastError: expect.stringContaining('SKILLOG_SEAL_KEY') });
    expect(receiver.deliveries).toHaveLength(1);
    await restart({ env }, CAUGHT_UP);
    expect(receiver.seqs()).toEqual(await hook.due(admin.at(server.url)));
  });

  it.each([
    ['no position', false, 0],
    ['a position past its end', true, 0],
    ['a position that other events have taken', true, 3],
  ])('start again from their creation in a loaded backup with %s', async (_, keepsPositions, laterEvents) => {
    const [cwd, restored] = [tempDir(), tempDir()];
    const server = await startServer({ cwd, args: LOOPBACK_HOOKS });
    const { admin, receiver, hook } = await hookedOrg(server);
    await createSkill(admin, 'kept');
    await cliOf({ cwd, ownProcess: true }).ok('backup', 'b.jsonl');
    await createSkill(admin, 'lost');
    await hook.until(CAUGHT_UP);
    await server.stop();
    const [kept, lost] = receiver.deliveries.splice(0).map(({ headers }) => headers['webhook-id']);

    await cliOf({ cwd: restored }).ok('load', join(cwd, 'b.jsonl'));
    const quiet = await startServer({ cwd: restored });
    for (let i = 0; i < laterEvents; i++) await createSkill(admin.at(quiet.url), `later-${i}`);
    await quiet.stop();
    for (const name of readdirSync(join(cwd, '.skillog')).filter((name) => keepsPositions && /^side\.db/.test(name))) {
      cpSync(join(cwd, '.skillog', name), join(restored, '.skillog', name));
    }
    const again = admin.at((await startServer({ cwd: restored, args: LOOPBACK_HOOKS })).url);
    await receiver.until(1);
    await createSkill(again, 'fresh');
    await expect.poll(receiver.seqs, PATIENTLY).toEqual(await hook.due(again));
    const ids = receiver.deliveries.map(({ headers }) => headers['webhook-id']);
    expect(ids[0]).toBe(kept);
    expect(ids).not.toContain(lost);
  });

  it('can be listed and deleted while the store of positions is damaged', async () => {
    const cwd = tempDir();
    const first = await startServer({ cwd, args: LOOPBACK_HOOKS });
    const { admin, hook } = await hookedOrg(first);
    await first.stop();
    writeFileSync(join(cwd, '.skillog', 'side.db'), randomBytes(8192));
    const again = admin.at((await startServer({ cwd, args: LOOPBACK_HOOKS })).url);
    const { items } = await ok(again.get('/api/webhooks'));
    const lastError = expect.stringContaining('Ask the operator');
    expect(items).toMatchObject([{ state: 'failing', position: null, behind: null, lastError }]);
    const { cli } = checkoutOf(again);
    expect((await cli.ok('webhook', 'list')).stdout).toMatch(/unknown +unknown +failing/);
    const refusal = await cli.with({ terminal: true, input: 'n\n' }).refusal('webhook', 'delete', hook.id);
    expect(refusal).toContain('an unknown number of events');
    await ok(again.delete(hook.path));
  });

  it('keep a server from starting with a URL for a host', async () => {
    const said = await refusalToStart({ args: ['--webhook-hosts', 'https://hooks.example/hidden'] });
    expect(said).toMatch(/--webhook-hosts.*no scheme/);
    expect(said).not.toContain('hidden');
  });
});
