import { afterAll, expect, test } from 'vitest';
import { fetchLoginProviders } from '#client';
import { ok } from './support/http.js';
import { MCP } from './support/mcp.js';
import { createOrg } from './support/org.js';
import { refused } from './support/problem.js';
import { startServer } from './support/server.js';
import { startTokenIssuer } from './support/token-issuer.js';

const [acme, shared] = await Promise.all([startTokenIssuer(), startTokenIssuer()]);
afterAll(() => [acme, shared].forEach(({ http }) => http.close()));
const ADDRESS = 'https://skillog.example.com';
const args = [
  ...['--oidc-issuer', `${shared.url},acme=${acme.url}`, '--oidc-audience', `skillog,acme=${ADDRESS}`],
  ...['--oidc-client-id', 'acme=console', '--oidc-scope', 'openid  groups'],
];
const [{ url, operator }, plain] = await Promise.all([startServer({ args }), startServer()]);
const anyone = operator.as(undefined);
const WELL_KNOWN = '/.well-known/oauth-protected-resource';

const challengeOf = async (answer) => (await answer).headers.get('www-authenticate');

async function metadataFor(path: string) {
  const [, address] = /^Bearer resource_metadata="([^"]+)"$/.exec(await challengeOf(anyone.get(path)));
  return (await fetch(address)).json();
}

test.each([MCP, '/api/skills', '/api/workspaces/general/v1/models'])(
  'a 401 of %s leads to its metadata',
  async (path) => {
    expect(await metadataFor(path)).toEqual({
      resource: url + path,
      resource_name: 'Skillog',
      authorization_servers: [shared.url, acme.url],
      scopes_supported: ['openid', 'groups'],
      bearer_methods_supported: ['header'],
    });
  },
);

test("`?org=` picks that org's provider, or else those that serve any org", async () => {
  expect((await metadataFor(`${MCP}?tools=true&org=acme`)).authorization_servers).toEqual([acme.url]);
  expect((await metadataFor(`${MCP}?org=%22%0A`)).authorization_servers).toEqual([shared.url]);
});

test('the addresses are those that a proxy reports, and a bad bearer is called invalid', async () => {
  const proxied = { 'x-forwarded-host': 'skillog.example.com', 'x-forwarded-proto': 'https' };
  expect(await challengeOf(anyone.as('wrong').with(proxied).get('/api/me'))).toBe(
    `Bearer resource_metadata="${ADDRESS}${WELL_KNOWN}/api/me", error="invalid_token"`,
  );
  expect(await ok(anyone.with(proxied).get(WELL_KNOWN))).toMatchObject({ resource: ADDRESS });
  expect(await challengeOf(anyone.with({ 'x-forwarded-host': 'a"b' }).get('/api/me'))).toBe('Bearer');
});

test('a server without a provider names none', async () => {
  expect(await challengeOf(plain.operator.as(undefined).get('/api/me'))).toBe('Bearer');
  await refused(plain.operator.get(WELL_KNOWN), 404, 'not_found');
  expect(await fetchLoginProviders(plain.url)).toEqual([]);
});

test("Skillog's own clients learn each provider's settings", async () => {
  const scope = 'openid groups';
  expect(await fetchLoginProviders(url)).toEqual([
    { issuer: shared.url, org: null, clientId: null, scope, audiences: ['skillog'] },
    { issuer: acme.url, org: 'acme', clientId: 'console', scope, audiences: [ADDRESS], resource: ADDRESS },
  ]);
});

await createOrg(operator, 'enterprise', 'acme');

test.each([
  [ADDRESS, 200],
  [ADDRESS + MCP, 200],
  [['other', ADDRESS + MCP], 200],
  [`${ADDRESS}.evil.test${MCP}`, 401],
  [`${ADDRESS}/other-app`, 401],
  [url + MCP, 401],
  [7, 401],
])('a token for the audience %j gets %i', async (aud, status) => {
  expect((await anyone.as(await acme.sign({ sub: 'root', aud })).get('/api/me')).status).toBe(status);
});

test.each(['DELETE', 'PUT', 'PATCH', 'OPTIONS'])('%s on the MCP endpoint is 405', async (method) => {
  const answer = plain.operator.send(method, `${MCP}?tools=true`);
  await refused(answer, 405, 'method_not_allowed');
  expect((await answer).headers.get('allow')).toBe('GET, POST');
});
