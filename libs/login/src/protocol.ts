// OpenID Connect for a public client, which has no secret. Each function rejects with a `LoginError`.
import * as oidc from 'openid-client';
import { type Login, LoginError, type Provider } from './login.js';
import { loginFrom } from './tokens.js';

const DISCOVERY_SECONDS = 5;
/** A renewal that is given up may have spent its refresh token, so the provider gets longer to answer. */
const REQUEST_SECONDS = 20;
/** Tokens come straight from the provider, and the server checks their times, so this machine's clock may be wrong. */
const CLOCK_TOLERANCE_SECONDS = 86_400;

/** A sign-in that waits for the provider's answer. It is plain JSON, and secret. */
export interface PendingLogin {
  provider: Provider;
  redirectUri: string;
  state: string;
  nonce: string;
  verifier: string;
}

interface StartOptions {
  redirectUri: string;
  /** Has the provider ask who the user is, even if the browser is still signed in there. */
  asksWho: boolean;
  /** Starts the `state`, so that the page which gets the answer can tell what it is for. */
  statePrefix?: string;
}

/** Begins an authorization code flow with PKCE. Send the user's browser to `url`. */
export const start = (provider: Provider, { redirectUri, asksWho, statePrefix = '' }: StartOptions) =>
  withProvider(provider, async (config) => {
    const state = statePrefix + oidc.randomState();
    const [nonce, verifier] = [oidc.randomNonce(), oidc.randomPKCECodeVerifier()];
    const prompt = promptFor(provider, config.serverMetadata(), asksWho);
    const url = oidc.buildAuthorizationUrl(config, {
      redirect_uri: redirectUri,
      scope: provider.scope,
      state,
      ...(isOpenId(provider) && { nonce }),
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      ...(prompt && { prompt }),
      ...resourceOf(provider),
    });
    const pending: PendingLogin = { provider, redirectUri, state, nonce, verifier };
    return { url: url.href, pending };
  });

/** Trades the provider's answer for a login. `query` is that of the address to which it sent the user back. */
export const finish = ({ provider, redirectUri, state, nonce, verifier }: PendingLogin, query: string) =>
  withProvider(provider, async (config) => {
    const answer = Object.assign(new URL(redirectUri), { search: query });
    const checks = {
      expectedState: state,
      pkceCodeVerifier: verifier,
      ...(isOpenId(provider) && { expectedNonce: nonce }),
    };
    return loginFrom(provider, await oidc.authorizationCodeGrant(config, answer, checks, resourceOf(provider)));
  });

/** Signs in with a code that the user enters in any browser (RFC 8628). It waits until that code expires. */
export const signInWithCode = (provider: Provider, show: (address: string, code: string) => void) =>
  withProvider(provider, async (config) => {
    if (!config.serverMetadata().device_authorization_endpoint) {
      throw new LoginError('The identity provider does not offer a sign-in with a code.');
    }
    const device = await oidc.initiateDeviceAuthorization(config, { scope: provider.scope, ...resourceOf(provider) });
    show(device.verification_uri_complete ?? device.verification_uri, device.user_code);
    return loginFrom(provider, await oidc.pollDeviceAuthorizationGrant(config, device, resourceOf(provider)));
  });

/**
 * Spends the refresh token, so only one caller at a time may hold it, and must save the result. A login
 * that can never be renewed again comes back without one. After a rejection it can be tried again.
 */
export const renew = (login: Login): Promise<Login> =>
  withProvider(login.provider, async (config) => {
    const { provider, refreshToken = '' } = login;
    try {
      const tokens = await oidc.refreshTokenGrant(config, refreshToken, resourceOf(provider));
      return { ...loginFrom(provider, tokens), refreshToken: tokens.refresh_token ?? refreshToken };
    } catch (error) {
      if (error instanceof LoginError || isFinalRefusal(error)) return { ...login, refreshToken: undefined };
      throw error;
    }
  });

/** Ends the login at the provider. Returns false if it has a refresh token that the provider offers no way to revoke. */
export async function revoke({ provider, refreshToken }: Login): Promise<boolean> {
  if (refreshToken === undefined) return true;
  return withProvider(provider, async (config) => {
    if (!config.serverMetadata().revocation_endpoint) return false;
    await oidc.tokenRevocation(config, refreshToken, { token_type_hint: 'refresh_token' });
    return true;
  });
}

type Client = Pick<Provider, 'issuer' | 'clientId'>;

/** The addresses that a page calls to finish, renew and revoke a login. */
export const endpointsOf = (client: Client): Promise<string[]> =>
  withProvider(client, (config) => {
    const { token_endpoint, revocation_endpoint } = config.serverMetadata();
    return [token_endpoint, revocation_endpoint].filter((url) => url !== undefined);
  });

async function withProvider<T>({ issuer, clientId }: Client, work: (config: oidc.Configuration) => T | Promise<T>) {
  const url = new URL(issuer);
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- The library marks it only to make it stand out.
  const execute = url.protocol === 'http:' ? [oidc.allowInsecureRequests] : [];
  const metadata = { [oidc.clockTolerance]: CLOCK_TOLERANCE_SECONDS };
  try {
    const config = await oidc.discovery(url, clientId, metadata, oidc.None(), { execute, timeout: DISCOVERY_SECONDS });
    config.timeout = REQUEST_SECONDS;
    return await work(config);
  } catch (error) {
    if (error instanceof LoginError) throw error;
    throw new LoginError(`The identity provider at ${url.host} ${whatHappened(error)}`, { cause: error });
  }
}

const isOpenId = ({ scope }: Provider) => scope.split(' ').includes('openid');

const resourceOf = ({ resource }: Provider): Record<string, string> => (resource === undefined ? {} : { resource });

/**
 * OpenID Connect lets a provider ignore `offline_access` unless `consent` is prompted for. Microsoft Entra, known by
 * its `cloud_instance_name`, does not need that, and would then turn away users who may not give consent themselves.
 */
function promptFor({ scope }: Provider, metadata: oidc.ServerMetadata, asksWho: boolean): string {
  const needsConsent = scope.split(' ').includes('offline_access') && !('cloud_instance_name' in metadata);
  return [asksWho && 'login', needsConsent && 'consent'].filter(Boolean).join(' ');
}

const PASSING_ERRORS = ['temporarily_unavailable', 'server_error'];

const isFinalRefusal = (error: unknown) =>
  error instanceof oidc.ResponseBodyError &&
  [400, 401, 403].includes(error.status) &&
  !PASSING_ERRORS.includes(error.error);

function whatHappened(error: unknown): string {
  if (error instanceof oidc.AuthorizationResponseError || error instanceof oidc.ResponseBodyError) {
    const reason = [error.error, error.error_description].filter(Boolean).join(': ');
    return error.error === 'access_denied' ? `says that the sign-in was denied (${reason}).` : `refused (${reason}).`;
  }
  if (!(error instanceof oidc.ClientError)) return 'cannot be reached. Try again later.';
  if (error.code === 'OAUTH_TIMEOUT') return 'did not answer in time. Try again.';
  if (error.cause instanceof Response) return `answered HTTP ${error.cause.status}. Try again later.`;
  return `gave an answer that cannot be used: ${(error.cause instanceof Error ? error.cause : error).message}.`;
}
