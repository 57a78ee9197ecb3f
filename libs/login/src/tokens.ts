import { decodeJwt, type JWTPayload } from 'jose';
import type { TokenEndpointResponse } from 'openid-client';
import { type Login, LoginError, type Provider } from './login.js';

/** Picks the token that Skillog accepts: the access token if it is a JWT for one of its audiences, or else the ID token. */
export function loginFrom(provider: Provider, tokens: TokenEndpointResponse, obtainedAt = Date.now()): Login {
  for (const bearer of [tokens.access_token, tokens.id_token ?? '']) {
    const { aud = [], iat, exp } = claimsOf(bearer);
    if (exp === undefined || ![aud].flat().some((audience) => provider.audiences.includes(audience))) continue;
    // Some providers date `iat` back, so `expires_in` counts if it is shorter.
    const seconds = Math.min(exp - (iat ?? obtainedAt / 1000), tokens.expires_in ?? Infinity);
    // A token's times are rounded down, so up to a second of its life may have passed.
    return { provider, bearer, refreshToken: tokens.refresh_token, obtainedAt, lifetimeMs: (seconds - 1) * 1000 };
  }
  const { aud } = claimsOf(tokens.access_token);
  const found = aud === undefined ? 'is not a JWT with an audience' : `is for "${[aud].flat().join('", "')}"`;
  throw new LoginError(
    `The identity provider gave no token for "${provider.audiences.join('" or "')}": its access token ${found}. ` +
      `Ask the operator to set that audience at the provider, or to start Skillog with --oidc-audience ${provider.clientId}.`,
  );
}

function claimsOf(token: string): JWTPayload {
  try {
    return decodeJwt(token);
  } catch {
    return {};
  }
}
