import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { cliOf } from './support/cli.js';
import { listAll, ok } from './support/http.js';
import { eventually, listen } from './support/mcp.js';
import { createOrg } from './support/org.js';
import { refused } from './support/problem.js';
import { startServer, tempDir } from './support/server.js';
import { startTokenIssuer } from './support/token-issuer.js';

const issuer = await startTokenIssuer();
afterAll(() => void issuer.http.close());
afterEach(() => void vi.useRealTimers());
const { operator } = await startServer({ args: ['--oidc-issuer', issuer.url, '--oidc-audience', 'skillog'] });

const DAY_MS = 86_400_000;
const inDays = (days: number) => new Date(Date.now() + days * DAY_MS).toISOString();
const keyWith = async (admin, id: string) => (await listAll(admin, '/api/keys')).find((key) => key.id === id);

/** The server runs in this process, so it reads this clock too. */
const setClock = (time: number) => vi.useFakeTimers({ toFake: ['Date'], now: time });

test('a key works until its expiry, on every service, and then stays listed', async () => {
  const { admin, addMember } = await createOrg(operator);
  await addMember('member');
  const expiresAt = inDays(1);
  const own = await ok(admin.post('/api/keys', { expiresAt }));
  const service = await ok(admin.post('/api/keys', { service: true, name: 'chat', expiresAt }));
  const callers = [admin.as(own.key), admin.as(service.key).with({ 'on-behalf-of': 'member' })];
  const answers = () => callers.flatMap((caller) => [caller.get('/api/skills'), caller.invoke('Hi')]);

  setClock(Date.parse(expiresAt) - 1);
  await Promise.all(answers().map(ok));
  setClock(Date.parse(expiresAt));
  for (const answer of answers()) {
    expect((await refused(answer, 401, 'unauthenticated')).detail).toContain(`expired at ${expiresAt}`);
  }
  expect(await keyWith(admin, own.id)).toMatchObject({ expiresAt });
});

test('an open stream ends when its key expires', async () => {
  const { admin } = await createOrg(operator);
  const now = Date.now();
  setClock(now);
  const { key } = await ok(admin.post('/api/keys', { expiresAt: new Date(now + 50).toISOString() }));
  const stream = await listen(admin.as(key));
  setClock(now + 50);
  expect([stream.status, await stream.text]).toEqual([200, expect.stringMatching(/^: open/)]);
});

test("the registry's stream gives no event from after its key's expiry", async () => {
  const { admin, addMember } = await createOrg(operator);
  const expiresAt = inDays(1);
  const { key } = await ok(admin.post('/api/keys', { expiresAt }));
  const headers = { authorization: `Bearer ${key}`, accept: 'text/event-stream' };
  const stream = await fetch(`${admin.url}/api/events`, { headers });
  setClock(Date.parse(expiresAt));
  await addMember('newcomer');
  expect([stream.status, await stream.text()]).toEqual([200, expect.not.stringContaining('newcomer')]);
});

test('a key that members make for themselves lasts no longer than the key that made it', async () => {
  const { admin, addMember, keyFor } = await createOrg(operator);
  const lasting = await addMember('member');
  expect(await ok(lasting.post('/api/keys', {}))).toMatchObject({ expiresAt: null });

  const expiresAt = inDays(10);
  for (const userId of ['member', 'root']) {
    const expiring = await keyFor({ userId, expiresAt });
    expect(await ok(expiring.get('/api/me'))).toMatchObject({ maxKeyExpiry: expiresAt });
    const child = await ok(expiring.post('/api/keys', { userId }));
    expect([child.expiresAt, (await ok(admin.as(child.key).post('/api/keys', {}))).expiresAt]).toEqual([
      expiresAt,
      expiresAt,
    ]);
    await ok(expiring.post('/api/keys', { expiresAt: inDays(9) }));
    const { detail } = await refused(expiring.post('/api/keys', { expiresAt: inDays(11) }), 400, 'invalid_request');
    expect(detail).toContain(`no later than ${expiresAt}`);
  }
});

test("a login's own key lasts at most 90 days, and an admin's keys for others have no limit", async () => {
  const { id, addMember } = await createOrg(operator);
  await addMember('member');
  const admin = operator.as(await issuer.sign({ org: id, sub: 'root' }));
  const { createdAt, expiresAt } = await ok(admin.post('/api/keys', {}));
  expect(Date.parse(expiresAt) - Date.parse(createdAt)).toBe(90 * DAY_MS);
  await refused(admin.post('/api/keys', { expiresAt: inDays(90.01) }), 400, 'invalid_request');
  for (const body of [{ userId: 'member' }, { service: true, name: 'chat' }]) {
    expect(await ok(admin.post('/api/keys', body))).toMatchObject({ expiresAt: null });
  }
});

test('a retry shows the same expiry, in UTC', async () => {
  const admin = (await createOrg(operator)).admin.with({ 'idempotency-key': 'once' });
  const create = () => ok(admin.post('/api/keys', { expiresAt: '2999-01-01T01:30+02:00' }));
  const expiresAt = '2998-12-31T23:30:00.000Z';
  expect([await create(), await create()]).toMatchObject([{ expiresAt }, { expiresAt, key: null }]);
});

test.each([
  '2001-01-01T00:00:00Z',
  '2999-02-30T00:00:00Z',
  '2999-13-01T00:00:00Z',
  '2999-01-01T00:00',
  '2999',
  '',
  5e12,
])('the expiry %j is refused', async (expiresAt) => {
  const { admin } = await createOrg(operator);
  const { errors } = await refused(admin.post('/api/keys', { expiresAt }), 400, 'invalid_request');
  expect(errors).toMatchObject([{ path: 'expiresAt' }]);
});

test("a key's last use is shown at once, adds no event, and outlasts a restart", async () => {
  const first = await startServer();
  const { admin } = await createOrg(first.operator);
  const [calling, refusedOnce, unused] = await Promise.all(
    [{}, { readOnly: true }, {}].map((body) => ok(admin.post('/api/keys', body))),
  );
  const [head, before] = [await ok(admin.get('/api/audit/head')), new Date().toISOString()];
  await ok(admin.as(calling.key).invoke('Hi'));
  await refused(admin.as(refusedOnce.key).post('/api/keys', {}), 403, 'forbidden');
  const usesAt = (url: string) =>
    Promise.all([calling, refusedOnce, unused].map(async ({ id }) => (await keyWith(admin.at(url), id)).lastUsedAt));
  const uses = await usesAt(first.url);
  expect(uses.map((time) => time && time >= before)).toEqual([true, true, null]);
  expect(await ok(admin.get('/api/audit/head'))).toEqual(head);

  await first.stop();
  const second = await startServer({ cwd: first.cwd });
  expect(await usesAt(second.url)).toEqual(uses);
  await ok(admin.at(second.url).as(calling.key).get('/api/me'));
  await eventually(async () => expect((await usesAt(second.url))[0] > uses[0]).toBe(true));
});

test('`skillog key` takes an expiry as days, a date or a time, and lists it with the last use', async () => {
  const { admin } = await createOrg(operator);
  const cli = cliOf({ cwd: tempDir(), env: { SKILLOG_URL: admin.url, SKILLOG_KEY: admin.key } });
  const expiryOf = async (when: string) => (await cli.json('key', 'create', '--expires', when)).expiresAt;
  setClock(Date.now());
  expect([await expiryOf('30d'), await expiryOf('12H')]).toEqual([inDays(30), inDays(0.5)]);
  expect(await expiryOf('2999-01-31')).toBe('2999-01-31T00:00:00.000Z');
  expect(await cli.refusal('key', 'create', '--expires', '30')).toContain('30d');
  setClock(Date.now() + DAY_MS);
  const { stdout } = await cli.ok('key', 'list');
  for (const row of [/never +20\d\d-/, /expired +-/, /2999-01-31\S+ +-/]) expect(stdout).toMatch(row);
});
