import { SignJWT, UnsecuredJWT } from 'jose';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { listAll, ok } from './support/http.js';
import { listen } from './support/mcp.js';
import { createOrg, createSkill, draft } from './support/org.js';
import { refused } from './support/problem.js';
import { type RunningServer, startServer } from './support/server.js';
import { startTokenIssuer } from './support/token-issuer.js';

let provider, bound, down, acme;
let server: RunningServer, plain: RunningServer;
beforeAll(async () => {
  [provider, bound, down] = await Promise.all([startTokenIssuer(), startTokenIssuer(), startTokenIssuer()]);
  down.http.close();
  const issuers = [provider.url, `bound=${bound.url}`, down.url].flatMap((issuer) => ['--oidc-issuer', issuer]);
  const claims = ['--oidc-user-claim', 'email', '--oidc-roles-claim', 'realm.roles'];
  const audiences = ['skillog', 'bound=ours'].flatMap((audience) => ['--oidc-audience', audience]);
  const required = ['hd=example.com', 'groups=staff', 'groups=interns'].flatMap((rule) => ['--oidc-require', rule]);
  [server, plain] = await Promise.all([
    startServer({ args: [...issuers, ...audiences, ...required, ...claims] }),
    startServer({ args: ['--oidc-issuer', `acme=${provider.url}`, '--oidc-audience', 'skillog'] }),
  ]);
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
    ['a number as its user', { email: 5 }, /"email" claim is not a user id/],
    ['no user', { email: undefined }, /no "email" claim.*provider/],
    ['an unverified address', { email_verified: false }, /not verified/],
    ['no word on its address', { email_verified: undefined }, /not verified/],
    ['"false" as that word', { email_verified: 'false' }, /not verified/],
    ['an address whose domain Entra has not verified', { email_verified: undefined, xms_edov: false }, /not verified/],
    ["another issuer's audience", { aud: 'ours' }, /"aud"/],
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

  it.each([{ email_verified: 'true' }, { email_verified: undefined, xms_edov: true }])(
    'has a verified address with %j',
    async (claims) => void (await ok((await login(claims)).get('/api/me'))),
  );

  it("stays in the org that its issuer is bound to, and needs that issuer's own audience", async () => {
    const me = async (aud: string) => (await login({ org: 'acme', aud }, bound.sign)).get('/api/me');
    expect(await ok(me('ours'))).toMatchObject({ org: 'bound' });
    await refused(me('skillog'), 401, 'unauthenticated');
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

  it('works on every route in the seconds by which clocks may differ', async () => {
    const exp = Math.floor(Date.now() / 1000);
    vi.useFakeTimers({ toFake: ['Date'], now: (exp + 4) * 1000 });
    onTestFinished(() => void vi.useRealTimers());
    const late = await login({ ...withRoles('skillog:general:viewer'), exp });
    for (const answer of [late.get('/api/skills'), late.invoke('/echo')]) await ok(answer);
    vi.setSystemTime((exp + 5) * 1000);
    await refused(late.get('/api/me'), 401, 'unauthenticated');
  });

  it('gets 503 while its provider is down', async () => {
    await refused((await login({}, down.sign)).get('/api/me'), 503, 'unavailable');
  });
});

describe('who is let in', () => {
  const everyRoute = (caller) => [
    caller.get('/api/skills'),
    caller.get('/api/quota'),
    caller.post('/api/skills', draft('s')),
  ];

  it('is by default only a member, or a user with a role in the token', async () => {
    const { addMember } = await createOrg(plain.operator, 'enterprise', 'acme');
    await addMember('u-1');
    const as = async (sub: string, ...roles: string[]) => plain.operator.as(await provider.sign({ sub, roles }));
    for (const stranger of [await as('u-2'), await as('U-1'), await as('u-2', 'admin', 'skillog:gone:owner')]) {
      for (const answer of everyRoute(stranger)) await refused(answer, 403, 'forbidden');
    }
    for (const known of [
      await as('u-1'),
      await as('u-3', 'skillog:general:viewer'),
      await as('u-4', 'skillog:admin'),
    ]) {
      await Promise.all(everyRoute(known).map(ok));
    }
  });

  it.each([
    [{ groups: 'interns' }, 200],
    [{ groups: ['all'] }, 403],
    [{ groups: [['staff']] }, 403],
    [{ hd: 'example.com.evil.test' }, 403],
    [{ hd: undefined }, 403],
  ])('is also one who has a required value of each required claim: %j gets %i', async (claims, status) => {
    expect((await (await login(claims)).get('/api/me')).status).toBe(status);
  });
});

describe('an address in another letter case', () => {
  const idOf = async (email: string) => (await ok((await login({ email })).get('/api/me'))).userId;

  it('is the same member, and is removed with them', async () => {
    await createSkill(await acme.addMember('Kim@example.com'), 'mine');
    const kim = await login({ email: 'KIM@Example.com' });
    expect(await ok(kim.invoke('/mine x'))).toMatchObject({ prompt: 'mine: x' });
    expect(await idOf('\u212aim@example.com')).toBe('\u212aim@example.com');
    await ok(acme.admin.delete('/api/members/Kim@example.com'));
    await refused(kim.get('/api/me'), 401, 'unauthenticated');
  });

  it('is the same owner of personal skills, who keeps them on becoming a member', async () => {
    await createSkill(await login({ email: 'Lee@example.com' }), 'mine');
    expect(await idOf('lee@example.com')).toBe('Lee@example.com');
    const member = await acme.addMember('lee@example.com');
    const { skill } = await ok(member.invoke('/mine'));
    await ok(member.patch(`/api/skills/${skill.id}`, { description: 'Still mine' }));

    await ok(acme.admin.delete('/api/members/lee@example.com'));
    const next = await acme.addMember('Lee@example.com');
    expect(await ok(next.invoke('/mine'))).toMatchObject({ kind: 'message' });
    await refused(next.post(`/api/skills/${skill.id}/restore`), 404, 'not_found');
  });
});

it.each([
  ['max@example.com', 'max@example.com'],
  ['cy@example.com', 'Cy@example.com'],
])('does not let the tokens of a removed %s act as a new member %s', async (email, again) => {
  await acme.addMember(email);
  const former = await login({ email, iat: Math.floor(Date.now() / 1000) - 5 });
  await ok(acme.admin.delete(`/api/members/${email}`));
  await acme.addMember(again);
  await refused(former.get('/api/me'), 401, 'unauthenticated');
  await ok((await login({ email })).get('/api/me'));
});
