import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { SkillogClient } from '#client';
import { createCatalog, digestOf } from '../support/catalog.js';
import { cliOf } from '../support/cli.js';
import { countStatuses, Http, ok } from '../support/http.js';
import { createOrg, createSkill, draft } from '../support/org.js';
import { startServer, tempDir } from '../support/server.js';

const data = tempDir();
const { operator, output, url: origin } = await startServer({ args: ['--data', data, '--log-level', 'info'] });
const GLOBAL = { scope: 'global' };

test('the index lists archives by their digests, which are those that a member downloads', async () => {
  const { anyone, client, upload, download } = await createCatalog(operator);
  const { id } = await upload('pdf', { 'scripts/fill.sh': Buffer.from('echo filled\n') });
  const archive = await download('pdf.tar.gz');
  const { body, headers } = await anyone.get('index.json');
  expect(body).toEqual({
    $schema: 'https://schemas.agentskills.io/discovery/0.2.0/schema.json',
    skills: [
      { name: 'pdf', type: 'archive', description: 'The skill pdf', url: 'pdf.tar.gz', digest: digestOf(archive) },
    ],
  });
  expect([headers.get('content-type'), headers.get('cache-control')]).toEqual([
    'application/json; charset=utf-8',
    'no-store',
  ]);
  expect(gunzipSync(archive).toString()).toContain('echo filled');
  expect(await buffer(client.files.archive(id))).toEqual(archive);

  const head = await fetch(`${anyone.url}pdf.tar.gz`, { method: 'HEAD' });
  expect(Object.fromEntries(head.headers)).toMatchObject({
    'content-type': 'application/gzip',
    'content-length': String(archive.length),
    'cache-control': 'no-store',
  });
});

test('a draft is not served until it is live', async () => {
  const { admin, client, index, download } = await createCatalog(operator);
  const { id } = await createSkill(admin, 'plan', GLOBAL);
  await ok(admin.put(`/api/skills/${id}/labels/live`, { version: 1 }));
  const before = await index();
  await ok(admin.patch(`/api/skills/${id}`, { description: 'Unreviewed', template: 'Unreviewed {{input}}' }));
  expect(await index()).toEqual(before);
  expect(await download('plan.tar.gz?version=2')).toEqual(await buffer(client.files.archive(id, { version: 1 })));

  await ok(admin.put(`/api/skills/${id}/labels/live`, { version: 2 }));
  const archive = await download('plan.tar.gz');
  expect(gunzipSync(archive).toString()).toContain('Unreviewed');
  expect(await index()).toMatchObject([{ description: 'Unreviewed', digest: digestOf(archive) }]);
});

test.each([
  ['disabled', (admin: Http, path: string) => admin.patch(path, { enabled: false })],
  ['made personal', (admin: Http, path: string) => admin.patch(path, { scope: 'personal' })],
  ['deleted', (admin: Http, path: string) => admin.delete(path)],
])('a skill that is %s leaves at once', async (_, change) => {
  const { admin, anyone, index } = await createCatalog(operator);
  const { id } = await createSkill(admin, 'plan', GLOBAL);
  expect(await index()).toHaveLength(1);
  await ok(change(admin, `/api/skills/${id}`));
  expect([await index(), (await anyone.get('plan.tar.gz')).status]).toEqual([[], 404]);
});

test('an ended address answers as a wrong one does, and its token is written nowhere', async () => {
  const { org, admin, anyone, id, url } = await createCatalog(operator);
  await createSkill(admin, 'plan', GLOBAL);
  const token = url.split('/').at(-1);
  const secret = token.slice(-48);
  const paths = ['index.json', 'plan.tar.gz'];
  const said = await Promise.all([...paths, 'none.tar.gz', '%', 'a/b', '../../'].map(anyone.get));
  expect(said.map(({ status }) => status)).toEqual([200, 200, 404, 400, 404, 404]);
  said.push(await admin.get('/api/catalogs'), await admin.as(token).get('/api/me'));
  expect(said.at(-1)?.status).toBe(401);

  await ok(admin.delete(`/api/catalogs/${id}`));
  const wrong = [
    anyone.url.replace(secret, '0'.repeat(48)),
    anyone.url.replace(org.id, 'none'),
    anyone.url.replace('skc_', ''),
  ];
  const refusals = await Promise.all([anyone.url, ...wrong].flatMap((base) => paths.map(new Http(base).get)));
  expect(countStatuses(refusals)).toEqual({ 404: 8 });
  expect(new Set(refusals.map(({ text }) => text)).size).toBe(1);

  said.push(...refusals, ...(await Promise.all(['/api/events', '/metrics', '/openapi.json'].map(admin.get))));
  const stored = readdirSync(data)
    .filter((name) => name.startsWith('journal.db'))
    .map((name) => readFileSync(join(data, name), 'latin1'));
  expect(stored.join()).toContain(digestOf(Buffer.from(token)).slice('sha256:'.length));
  expect([...said.map(({ text }) => text), output.stdout, output.stderr, ...stored].join().includes(secret)).toBe(
    false,
  );
});

test('the end of a catalog cuts off a download that is under way', async () => {
  const { admin, anyone, id, upload } = await createCatalog(operator);
  const bytes = randomBytes(2 ** 20);
  await upload('large', Object.fromEntries(Array.from({ length: 50 }, (_, name) => [name, bytes])));
  const response = await fetch(`${anyone.url}large.tar.gz`);
  await ok(admin.delete(`/api/catalogs/${id}`));
  await expect(response.blob().then(({ size }) => size)).rejects.toThrow('terminated');
});

test('more downloads than fit in memory all arrive, also after clients have left', async () => {
  const { anyone, upload, index, download } = await createCatalog(operator);
  await upload('large', { a: randomBytes(2 * 2 ** 20) });
  const leave = async () => (await fetch(`${anyone.url}large.tar.gz`)).body?.cancel();
  await Promise.all(Array.from({ length: 50 }, leave));
  const digests = await Promise.all(Array.from({ length: 50 }, () => download('large.tar.gz').then(digestOf)));
  expect(new Set(digests)).toEqual(new Set([(await index())[0].digest]));
});

test('only an admin with a key that writes makes a catalog, and a retry does not show the address', async () => {
  const { admin, addMember, keyFor } = await createOrg(operator);
  const create = (caller: Http) => caller.post('/api/catalogs', { workspaceId: 'general' });
  const service = (await keyFor({ service: true, name: 'chat' })).with({ 'on-behalf-of': 'root' });
  const others = [await addMember('ana', { general: 'owner' }), await keyFor({ readOnly: true }), service];
  expect(countStatuses(await Promise.all(others.map(create)))).toEqual({ 403: 3 });

  const retrying = admin.with({ 'idempotency-key': 'once' });
  const { url, ...catalog } = await ok(create(retrying));
  expect(url).toMatch(new RegExp(`^${origin}/catalogs/skc_`));
  expect(await ok(create(retrying))).toEqual({ ...catalog, url: null });
  expect((await ok(admin.get('/api/catalogs'))).items).toEqual([catalog]);
});

test("the address has the proxy's origin, or the client's own", async () => {
  const { admin } = await createOrg(operator);
  const headers = { 'x-forwarded-host': 'skills.example', 'x-forwarded-proto': 'https' };
  const { url } = await ok(admin.with(headers).post('/api/catalogs', { workspaceId: 'general' }));
  expect(url).toMatch(/^https:\/\/skills\.example\/catalogs\/skc_/);

  // This proxy serves Skillog under a path, and tells it nothing.
  const proxy = createServer((incoming, outgoing) => {
    const target = origin + incoming.url!.slice('/skillog'.length);
    const headers = { ...incoming.headers, host: 'inner' };
    incoming.pipe(
      request(target, { method: incoming.method, headers }, (answer) =>
        answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)),
      ),
    );
  }).listen(0, '127.0.0.1');
  onTestFinished(() => proxy.close().closeAllConnections());
  await once(proxy, 'listening');
  const client = new SkillogClient({ url: `http://127.0.0.1:${proxy.address().port}/skillog/`, key: admin.key! });
  const created = await client.catalogs.create({ workspaceId: 'general' });
  expect((await fetch(`${created.url}/.well-known/agent-skills/index.json`)).status).toBe(200);
});

test('an address in a template is refused as a secret', async () => {
  const { admin, url } = await createCatalog(operator);
  const { body } = await admin.post('/api/skills', draft('setup', { template: `npx skills add ${url} {{input}}` }));
  expect(body.code).toBe('secret_in_template');
});

test('requests are limited for each URL, and wrong addresses use up no limit of a catalog', async () => {
  const limited = await startServer({ args: ['--rate-limit', '5'] });
  const { admin, anyone, id } = await createCatalog(limited.operator);
  for (const slug of ['a', 'b']) await createSkill(admin, slug, GLOBAL);
  const sixTimes = (http: Http, path: string) =>
    Promise.all(Array.from({ length: 6 }, () => http.get(path))).then(countStatuses);
  expect(await sixTimes(new Http(anyone.url.replace('skc_', 'skc_x')), 'index.json')).toEqual({ 404: 5, 429: 1 });
  expect(await sixTimes(anyone, 'none.tar.gz')).toEqual({ 404: 5, 429: 1 });
  expect((await anyone.get('other.tar.gz')).status).toBe(429);
  for (const path of ['index.json', 'a.tar.gz', 'b.tar.gz'])
    expect(await sixTimes(anyone, path)).toEqual({ 200: 5, 429: 1 });
  expect(await sixTimes(admin, '/api/me')).toHaveProperty('429');
  await ok(admin.delete(`/api/catalogs/${id}`));
});

test('skillog catalog creates, lists and ends one', async () => {
  const { admin } = await createOrg(operator);
  const cli = cliOf({ cwd: tempDir(), env: { SKILLOG_URL: origin, SKILLOG_KEY: admin.key! } });
  const { stdout, stderr } = await cli.ok('catalog', 'create', '--name', 'laptops');
  expect(stderr).toMatch(/The address is shown only this once.*DISABLE_TELEMETRY=1 npx skills add/s);
  const anyone = new Http(`${stdout.trim()}/.well-known/agent-skills/`);
  expect((await anyone.get('index.json')).status).toBe(200);

  const [id] = /^\S+(?= +general .* root +laptops$)/m.exec((await cli.ok('catalog', 'list')).stdout)!;
  await cli.ok('catalog', 'delete', id);
  expect((await anyone.get('index.json')).status).toBe(404);
  expect(await cli.refusal('catalog', 'delete', id)).toContain('no catalog with this id');
  expect(await cli.refusal('catalog', 'create', '--workspace', 'none')).toContain('no such workspace');
});
