import { once } from 'node:events';
import { createServer } from 'node:http';
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { listAll, ok } from './support/http.js';
import { listen } from './support/mcp.js';
import { createOrg, createSkill, draft } from './support/org.js';
import { refused } from './support/problem.js';
import { refusalToStart, type RunningServer, startServer } from './support/server.js';

/** An identity provider as Skillog sees one: a discovery document and a key set. */
async function startProvider() {
  const published = [];
  const http = createServer((request, response) => {
    response.end(
      JSON.stringify(request.url === '/keys' ? { keys: published } : { issuer: url, jwks_uri: `${url}/keys` }),
    );
  }).listen(0, '127.0.0.1');
  await once(http, 'listening');
  const url = `http://127.0.0.1:${http.address().port}`;

  async function signer(alg = 'ES256', isPublished = true) {
    const { privateKey, publicKey } = await generateKeyPair(alg);
    const kid = isPublished ? crypto.randomUUID() : published[0].kid;
    if (isPublished) published.push({ ...(await exportJWK(publicKey)), kid });
    return (claims: object) => new SignJWT(claimsOf(claims)).setProtectedHeader({ alg, kid }).sign(privateKey);
  }
  const claimsOf = (claims: object) => {
    const iat = Math.floor(Date.now() / 1000);
    return { iss: url, aud: 'skillog', org: 'acme', email: 'ana@example.com', iat, exp: iat + 600, ...claims };
  };
  return { url, http, signer, claimsOf, sign: await signer() };
}

let provider, bound, down, acme;
let server: RunningServer;
beforeAll(async () => {
  [provider, bound, down] = await Promise.all([startProvider(), startProvider(), startProvider()]);
  down.http.close();
  const issuers = [provider.url, `bound=${bound.url}`, down.url].flatMap((issuer) => ['--oidc-issuer', issuer]);
  const claims = ['--oidc-user-claim', 'email', '--oidc-roles-claim', 'realm.roles'];
  server = await startServer({ args: [...issuers, '--oidc-audience', 'skillog', ...claims] });
  acme = await createOrg(server.operator, 'enterprise', 'acme');
  await createOrg(server.operator, 'enterprise', 'bound');
  await createSkill(acme.admin, 'echo', { scope: 'global' });
});
afterAll(() => [provider, bound].forEach(({ http }) => http.close()));

const login = async (claims: object, sign = provider.sign) => server.operator.as(await sign(claims));
const withRoles = (...roles: string[]) => ({ realm: { roles } });

describe('a bearer JWT', () => {
  it('works where a key does, with the roles in its claims', async () => {
    const ana = await login(
      withRoles('admin', 'skillog:general:editor', 'skillog:general:viewer', 'skillog:gone:owner'),
    );
    const workspaces = [{ id: 'general', role: 'editor' }];
    expect(await ok(ana.get('/api/me'))).toMatchObject({
      org: 'acme',
      userId: 'ana@example.com',
      role: 'member',
      workspaces,
    });
    await createSkill(ana, 'ours', { scope: 'workspace', workspaceId: 'general' });
    expect(await ok(ana.invoke('/ours bo@example.org'))).toMatchObject({ prompt: 'ours: [EMAIL_1]' });
    expect((await listAll(acme.admin, '/api/events')).at(-1)).toMatchObject({ actor: 'ana@example.com', via: 'oidc' });

    await refused(ana.post('/api/skills', draft('all', { scope: 'global' })), 403, 'forbidden');
    await refused(ana.get('/api/orgs'), 403, 'forbidden');
    await refused(ana.with({ 'on-behalf-of': 'root' }).get('/api/skills'), 403, 'forbidden');
    await refused((await login({})).invoke('/echo'), 404, 'not_found');
    await ok((await login(withRoles('skillog:admin'))).get('/api/members'));
  });

  it("has its user's own roles too, and ends when they are removed", async () => {
    await acme.addMember('bo@example.org');
    const bo = await login({ email: 'bo@example.org' });
    await ok(bo.invoke('/echo'));
    await ok(acme.admin.delete('/api/members/bo@example.org'));
    for (const answer of [bo.invoke('/echo'), bo.get('/api/skills')]) await refused(answer, 401, 'unauthenticated');
  });

  it.each([
    ['another issuer', { iss: 'http://127.0.0.1:1' }, /issuer/],
    ['another audience', { aud: 'payroll' }, /"aud"/],
    ['a past expiry', { exp: 1000 }, /expired/],
    ['no expiry', { exp: undefined }, /"exp"/],
    ['a future start', { nbf: 4e9 }, /"nbf"/],
    ['no org', { org: undefined }, /"org"/],
    ['an unknown org', { org: 'nowhere' }, /org that does not exist/],
    ['no user', { email: 5 }, /"email"/],
    ['an unverified address', { email_verified: false }, /not verified/],
  ])('is refused with %s', async (_, claims, reason) => {
    const caller = await login(claims);
    for (const answer of [caller.get('/api/me'), caller.get('/api/quota')]) {
      expect((await refused(answer, 401, 'unauthenticated')).detail).toMatch(reason);
    }
  });

  it("is refused unless one of its issuer's own keys signed it", async () => {
    const claims = provider.claimsOf({});
    const tokens = [
      await (await provider.signer('ES256', false))({}),
      await bound.sign({ iss: provider.url }),
      await new SignJWT(claims).setProtectedHeader({ alg: 'HS256' }).sign(new Uint8Array(32)),
      new UnsecuredJWT(claims).encode(),
      'eyJ.e30.',
    ];
    for (const token of tokens) await refused(server.operator.as(token).get('/api/me'), 401, 'unauthenticated');
  });

  it('stays in the org that its issuer is bound to', async () => {
    expect(await ok((await login({ org: 'acme' }, bound.sign)).get('/api/me'))).toMatchObject({ org: 'bound' });
  });

  it('follows a rotation of the signing key', async () => {
    await ok((await login({})).get('/api/me'));
    const rotated = await login({}, await provider.signer('RS256'));
    await vi.waitFor(() => ok(rotated.get('/api/me')), { timeout: 20_000, interval: 100 });
  });

  it('keeps an MCP stream open until it expires', async () => {
    const exp = Math.floor(Date.now() / 1000) + 4;
    const { status, text } = await listen(await login({ ...withRoles('skillog:general:viewer'), exp }));
    expect([status, await text]).toEqual([200, ': open\n\n']);
    expect(Date.now()).toBeGreaterThanOrEqual(exp * 1000);
  });

  it('stops working when it expires, though it had passed before', async () => {
    const brief = await login({ exp: Math.floor(Date.now() / 1000) });
    await ok(brief.get('/api/me'));
    await vi.waitFor(() => refused(brief.get('/api/me'), 401, 'unauthenticated'), { timeout: 20_000, interval: 250 });
  });

  it('gets 503 while its provider is down', async () => {
    await refused((await login({}, down.sign)).get('/api/me'), 503, 'unavailable');
  });
});

it('refuses to start with an issuer and no audience', async () => {
  expect(await refusalToStart({ args: ['--oidc-issuer', provider.url] })).toContain('--oidc-audience');
});
