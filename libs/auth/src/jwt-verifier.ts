import { createRemoteJWKSet, decodeJwt, errors, type JWTPayload, jwtVerify, type JWTVerifyGetKey } from 'jose';
import { LRUCache } from 'lru-cache';
import { Refusal } from '#api';
import type { Login } from '#domain';
import { parseObject } from '#journal';
import type { Logger } from '#telemetry';
import { type ClaimRules, loginOf } from './token-claims.js';

export interface Issuer {
  /** The issuer's URL, exactly as the `iss` claim of its tokens has it. */
  url: string;
  /** The only org for which its tokens are valid. If undefined, a claim names the org. */
  org: string | undefined;
  /** Its tokens' `aud` must hold one of these. */
  audiences: string[];
  /** The public client with which the console and the CLI sign in. */
  clientId: string | undefined;
}

export interface OidcSettings extends ClaimRules {
  issuers: Issuer[];
  /** The scopes that a sign-in asks for, with spaces between them. */
  scope: string;
  /** Where the signing keys are, for a single issuer that has no discovery document. */
  jwksUrl: string | undefined;
}

/**
 * Only public-key algorithms are accepted, because whoever can check a token with a shared secret
 * can also forge one.
 */
const ALGORITHMS = ['RS', 'PS', 'ES'].flatMap((family) => [256, 384, 512].map((bits) => `${family}${bits}`));
const CLOCK_SKEW_SECONDS = 5;
const FETCH_MS = 5000;

/**
 * A token that names an unknown signing key makes the verifier fetch the keys again, at most once a
 * second. A key that the issuer withdraws stays trusted for up to five minutes.
 */
const KEYS = { cooldownDuration: 1000, cacheMaxAge: 300_000, timeoutDuration: FETCH_MS };

const MAX_CACHED_TOKENS = 10_000;

export const isWebAddress = (audience: string): boolean => /^https?:\/\//.test(audience);

const refuse = (reason: string) => new Refusal('unauthenticated', `This token is refused: ${reason}.`);

/**
 * An MCP client asks for a token for the very URL that it calls, and many providers copy that into `aud`. So an audience
 * that is a web address, such as `https://skillog.example.com`, also stands for each URL of the API beneath it.
 */
function acceptedAudiences(token: string, audiences: string[]): string[] {
  const apis = audiences.filter(isWebAddress).map((audience) => `${audience.replace(/\/$/, '')}/api/`);
  const claimed = [decodeJwt(token).aud].flat().filter((each) => typeof each === 'string');
  return [...audiences, ...claimed.filter((each) => apis.some((api) => each.startsWith(api)))];
}

/**
 * Verifies bearer JWTs. It contacts only the issuers that the operator configured, and never an
 * address that a token names.
 */
export class JwtVerifier {
  private readonly keySets = new Map<string, Promise<JWTVerifyGetKey>>();
  /** Checking a signature costs more than a whole call, so tokens that passed are cached. */
  private readonly verified: LRUCache<string, { org: string; login: Login }>;

  constructor(
    private readonly settings: OidcSettings,
    private readonly logger: Logger,
    cacheMs: number,
  ) {
    this.verified = new LRUCache({ max: MAX_CACHED_TOKENS, ttl: cacheMs });
  }

  static isToken(bearer: string): boolean {
    return /^eyJ[\w-]*\.[\w-]+\.[\w-]*$/.test(bearer);
  }

  async verify(token: string, digest: string): Promise<{ org: string; login: Login }> {
    const known = this.verified.get(digest);
    if (known && known.login.expiresAt > Date.now()) return known;
    const issuer = this.issuerOf(token);
    const result = loginOf(await this.payloadOf(token, issuer), issuer.org, this.settings, refuse);
    // A token that passed only because clocks may differ must also pass the later checks of its request.
    if (result.login.expiresAt <= Date.now()) result.login.expiresAt += CLOCK_SKEW_SECONDS * 1000;
    this.verified.set(digest, result);
    return result;
  }

  private issuerOf(token: string): Issuer {
    let claimed: string | undefined;
    try {
      claimed = decodeJwt(token).iss;
    } catch {
      throw refuse('it is not a JWT');
    }
    const issuer = this.settings.issuers.find(({ url }) => url === claimed);
    if (issuer === undefined) throw refuse('its issuer is not one that the operator named in --oidc-issuer');
    return issuer;
  }

  private async payloadOf(token: string, { url, audiences }: Issuer): Promise<JWTPayload> {
    const getKey: JWTVerifyGetKey = async (header, input) => {
      try {
        return await (
          await this.keysOf(url)
        )(header, input);
      } catch (error) {
        if (error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWKSMultipleMatchingKeys) throw error;
        this.logger.warn({ issuer: url, err: error }, "An identity provider's keys cannot be fetched");
        throw new Refusal('unavailable', "The identity provider's keys cannot be fetched. Try again, or use a key.");
      }
    };
    try {
      const rules = { issuer: url, audience: acceptedAudiences(token, audiences), requiredClaims: ['exp'] };
      const algorithms = [...ALGORITHMS, 'EdDSA', 'Ed25519'];
      return (await jwtVerify(token, getKey, { ...rules, algorithms, clockTolerance: CLOCK_SKEW_SECONDS })).payload;
    } catch (error) {
      if (error instanceof Refusal) throw error;
      if (error instanceof errors.JWTExpired) throw refuse('it has expired');
      if (error instanceof errors.JWTClaimValidationFailed)
        throw refuse(`its "${error.claim}" claim is missing or wrong`);
      throw refuse("it is not signed with one of its issuer's keys");
    }
  }

  private keysOf(issuer: string): Promise<JWTVerifyGetKey> {
    let keys = this.keySets.get(issuer);
    if (keys === undefined) {
      keys = this.jwksUrlOf(issuer).then((url) => createRemoteJWKSet(new URL(url), KEYS));
      this.keySets.set(issuer, keys);
      keys.catch(() => setTimeout(() => this.keySets.delete(issuer), KEYS.cooldownDuration).unref());
    }
    return keys;
  }

  private async jwksUrlOf(issuer: string): Promise<string> {
    if (this.settings.jwksUrl !== undefined) return this.settings.jwksUrl;
    const address = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
    const response = await fetch(address, { redirect: 'error', signal: AbortSignal.timeout(FETCH_MS) });
    const document = parseObject(await response.text());
    if (document?.issuer === issuer && typeof document.jwks_uri === 'string') return document.jwks_uri;
    throw new Error(`${address} answered ${response.status}, and not with this issuer's jwks_uri`);
  }
}
