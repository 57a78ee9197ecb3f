import { UnsecuredJWT } from 'jose';
import { afterEach, expect, test, vi } from 'vitest';
import { hasExpired, needsRenewal } from './login.js';
import { renew, revoke, start } from './protocol.js';

const issuer = 'https://login.example.com';
const provider = { issuer, org: null, clientId: 'app', scope: 'openid offline_access', audiences: ['skillog'] };
const login = { provider, bearer: 'old', refreshToken: 'first', obtainedAt: 0, lifetimeMs: 100_000 };

afterEach(() => void vi.unstubAllGlobals());

/** Stands in for providers that answer in ways that `oidc-provider` does not. */
function stubProvider(metadata: object, tokenAnswer?: Response) {
  const document = { issuer, authorization_endpoint: `${issuer}/auth`, token_endpoint: `${issuer}/token`, ...metadata };
  vi.stubGlobal('fetch', async (url: string) => (url.endsWith('/token') ? tokenAnswer : Response.json(document)));
}

test.each([
  [{}, false, 'consent'],
  [{}, true, 'login consent'],
  [{ cloud_instance_name: 'microsoftonline.com' }, false, null],
  [{ cloud_instance_name: 'microsoftonline.com' }, true, 'login'],
])('a provider with %j, asked who the user is: %s, gets the prompt %s', async (metadata, asksWho, prompt) => {
  stubProvider(metadata);
  const { url } = await start(provider, { redirectUri: 'http://127.0.0.1/callback', asksWho });
  expect(new URL(url).searchParams.get('prompt')).toBe(prompt);
});

test('an https issuer cannot have a token sent over plain http', async () => {
  stubProvider({ token_endpoint: 'http://login.example.com/token' });
  await expect(renew(login)).rejects.toThrow('HTTPS');
});

test('a renewal keeps a refresh token that does not rotate, and sees through an `iat` that is dated back', async () => {
  const bearer = new UnsecuredJWT({ aud: ['other', 'skillog'], iat: 1000, exp: 1900 }).encode();
  stubProvider({}, Response.json({ access_token: bearer, token_type: 'Bearer', expires_in: 600 }));
  expect(await renew(login)).toMatchObject({ bearer, refreshToken: 'first', lifetimeMs: 599_000 });
});

test.each([
  [400, 'invalid_grant', true],
  [403, 'invalid_grant', true],
  [400, 'temporarily_unavailable', false],
  [429, 'too_many_requests', false],
])('a renewal that gets %i %s is the last: %s', async (status, error, isLast) => {
  stubProvider({}, Response.json({ error }, { status }));
  if (isLast) expect(await renew(login)).toEqual({ ...login, refreshToken: undefined });
  else await expect(renew(login)).rejects.toThrow(error);
});

test('a login is not said to be revoked at a provider that cannot revoke', async () => {
  stubProvider({});
  expect(await revoke(login)).toBe(false);
});

test.each([
  [-1, true, false],
  [74_000, false, false],
  [75_000, true, false],
  [99_000, true, true],
])('at %i ms of 100,000 a token needs renewal: %s, and has expired: %s', (now, ...expected) => {
  expect([needsRenewal(login, now), hasExpired(login, now)]).toEqual(expected);
});
