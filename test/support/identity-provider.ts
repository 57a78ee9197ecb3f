import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { exportJWK, generateKeyPair } from 'jose';
import Provider from 'oidc-provider';
import { afterAll } from 'vitest';
import { type ServerOptions, startServer } from './server.js';

export const CLIENT_ID = 'skillog-login';
export const AUDIENCE = 'skillog';
const HOUR = 3600;

/** The package's own pages load a font from another host, so this page stands in their place. */
const LOGIN_PAGE = `<!doctype html><title>Identity provider</title><link rel="icon" href="data:,">
<form method="post"><label>User <input name="user"></label><button>Continue</button><button name="deny" value="1">Deny</button></form>`;

const devicePage = (ctx, form = '') => {
  const button = form && `<button form="${/id="([^"]+)"/.exec(form)[1]}">Confirm</button>`;
  ctx.body = `<!doctype html><title>Identity provider</title><link rel="icon" href="data:,">${form}${button}`;
};

const servers = [];
afterAll(() => servers.splice(0).forEach((http) => http.close().closeAllConnections()));

async function listen() {
  const http = createServer().listen(0, '127.0.0.1');
  servers.push(http);
  await once(http, 'listening');
  return { http, url: `http://127.0.0.1:${http.address().port}` };
}

/**
 * The real `oidc-provider`. It knows one public client, which may return to any port of 127.0.0.1 at `/callback`, and lets
 * others register. Refresh tokens rotate, and using one twice ends the login. Change `settings` at any time.
 */
export async function startIdentityProvider() {
  const { http, url } = await listen();
  // Some providers have their token endpoint on another origin than the issuer, and so has this one.
  const tokenHost = await listen();
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const settings = {
    /** The further claims of each user's tokens, such as `{ writer: { groups: ['docs'] } }`. */
    claims: {} as Record<string, object>,
    tokenSeconds: HOUR,
    /** False makes access tokens opaque, as many providers' are. */
    hasJwtAccessTokens: true,
    hasRefreshTokens: true,
    /** True answers every request with a 503. */
    isDown: false,
  };
  /** The `grant_type` of each token request that succeeded. */
  const grants: string[] = [];
  /** The id of each login that was revoked, or ended by the reuse of a refresh token. */
  const revoked: string[] = [];

  const provider = new Provider(url, {
    clients: [
      {
        client_id: CLIENT_ID,
        application_type: 'native',
        token_endpoint_auth_method: 'none',
        grant_types: ['authorization_code', 'refresh_token', 'urn:ietf:params:oauth:grant-type:device_code'],
        redirect_uris: ['http://127.0.0.1/callback'],
      },
    ],
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: [crypto.randomUUID()] },
    claims: { openid: ['sub'], profile: ['groups', 'roles', 'org'], email: ['email', 'email_verified'] },
    conformIdTokenClaims: false,
    findAccount: (_ctx, sub) => ({ accountId: sub, claims: () => ({ sub, ...settings.claims[sub] }) }),
    extraTokenClaims: (_ctx, { accountId }) => settings.claims[accountId],
    issueRefreshToken: (_ctx, { clientId }, { scopes }) =>
      settings.hasRefreshTokens && (clientId !== CLIENT_ID || scopes.has('offline_access')),
    clientBasedCORS: () => true,
    ttl: {
      AccessToken: () => settings.tokenSeconds,
      IdToken: () => settings.tokenSeconds,
      ...Object.fromEntries(
        ['DeviceCode', 'Grant', 'Interaction', 'RefreshToken', 'Session'].map((name) => [name, HOUR]),
      ),
    },
    features: {
      devInteractions: { enabled: false },
      deviceFlow: { enabled: true, userCodeConfirmSource: devicePage, successSource: (ctx) => devicePage(ctx) },
      registration: { enabled: true },
      revocation: { enabled: true },
      resourceIndicators: {
        defaultResource: () => 'urn:skillog',
        useGrantedResource: () => true,
        getResourceServerInfo: (_ctx, resource) => ({
          scope: '',
          audience: resource === 'urn:skillog' ? AUDIENCE : resource,
          accessTokenFormat: settings.hasJwtAccessTokens ? 'jwt' : 'opaque',
        }),
      },
    },
  });
  provider.use(async (ctx, next) => {
    await next();
    if (ctx.oidc?.route === 'discovery') ctx.body.token_endpoint = `${tokenHost.url}/token`;
  });
  provider.on('grant.revoked', (_ctx, id) => revoked.push(id));
  provider.on('grant.success', (ctx) => grants.push(ctx.oidc.params.grant_type));

  /** Shows the login page unless the user is known and only has to consent, which they always do. */
  async function interact(request, response) {
    const { params, prompt, session } = await provider.interactionDetails(request, response);
    if (prompt.name === 'login' && request.method === 'GET') {
      return response.setHeader('content-type', 'text/html').end(LOGIN_PAGE);
    }
    const form = new URLSearchParams(await text(request));
    if (form.has('deny')) return provider.interactionFinished(request, response, { error: 'access_denied' });
    const accountId = form.get('user') ?? session.accountId;
    const grant = new provider.Grant({ accountId, clientId: params.client_id });
    grant.addOIDCScope(params.scope ?? '');
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }

  const serve = provider.callback();
  function handle(request, response) {
    if (settings.isDown) response.writeHead(503, { 'access-control-allow-origin': '*' }).end();
    else void (request.url.startsWith('/interaction/') ? interact : serve)(request, response);
  }
  for (const each of [http, tokenHost.http]) each.on('request', handle);
  return { url, origins: [url, tokenHost.url], provider, settings, grants, revoked };
}

export type IdentityProvider = Awaited<ReturnType<typeof startIdentityProvider>>;

/** A server that takes the provider's tokens for the org `acme`, which the test still has to create. */
export function startServerWith({ url }: IdentityProvider, { args = [], ...options }: ServerOptions = {}) {
  const flags = ['--oidc-issuer', `acme=${url}`, '--oidc-audience', AUDIENCE, '--oidc-client-id', CLIENT_ID];
  return startServer({ ...options, args: [...flags, ...args] });
}

/** Fills in the provider's login page, in a browser that has been sent there. */
export async function logInAtProvider(page, user: string) {
  await page.getByLabel('User').fill(user);
  await page.getByRole('button', { name: 'Continue' }).click();
}
