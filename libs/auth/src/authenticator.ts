import type { FastifyRequest } from 'fastify';
import { Refusal } from '#api';
import {
  authorize,
  authorizeKey,
  type Caller,
  type Claim,
  hashKey,
  orgOfKey,
  type OrgState,
  type Permission,
  requireKey,
} from '#domain';
import { bearerOf, onBehalfOf } from '#http';
import { RateLimit } from '#limits';
import { JwtVerifier } from './jwt-verifier.js';
import type { KeyUses } from './key-uses.js';

/** Owners of memory that are not orgs. The brackets keep them from matching an org id. */
const OWNERS = { operator: '(operator)', anonymous: '(anonymous)' };

/** Gives an org as a service knows it, without waiting. A service that checks keys exports one. */
export class OrgLookup {
  constructor(readonly org: (id: string) => OrgState) {}
}

/**
 * Turns a request's key or token into a caller, and counts the request against the caller's rate
 * limit. Keys are compared as hashes, so timing tells nothing about them.
 */
export class Authenticator {
  private readonly operatorHash: string | undefined;
  private readonly rateLimit: RateLimit;

  constructor(
    operatorKey: string | undefined,
    requestsPerMinute: number,
    private readonly uses: KeyUses,
    private readonly tokens?: JwtVerifier,
  ) {
    this.operatorHash = operatorKey === undefined ? undefined : hashKey(operatorKey);
    this.rateLimit = new RateLimit(requestsPerMinute);
  }

  /**
   * Reads who a request says it is from. A key is not checked yet: the service first catches up
   * with the org that the claim names, and then calls `authorizeMember`.
   */
  claimOf(request: FastifyRequest): Claim | Promise<Claim> {
    const key = bearerOf(request);
    if (key === undefined) throw new Refusal('unauthenticated', 'Send a key, as in "Authorization: Bearer KEY".');
    const keyHash = hashKey(key);
    if (keyHash === this.operatorHash) {
      throw new Refusal('forbidden', "The operator's key only manages orgs. Use the key of a member.");
    }
    const claim = { org: orgOfKey(key), keyHash, onBehalfOf: onBehalfOf(request) };
    if (this.tokens === undefined || !JwtVerifier.isToken(key)) return claim;
    return this.tokens.verify(key, keyHash).then((verified) => ({ ...claim, ...verified }));
  }

  /**
   * Names the owner whose share of memory a request uses. This grants no access and waits for no
   * barrier. All unknown keys share one owner.
   */
  async ownerOf(request: FastifyRequest, orgs: OrgLookup | undefined): Promise<string> {
    try {
      if (this.isOperator(request)) return OWNERS.operator;
      const claim = await this.claimOf(request);
      if (orgs === undefined) return OWNERS.anonymous;
      requireKey(orgs.org(claim.org), claim);
      return claim.org;
    } catch (error) {
      if (error instanceof Refusal) return OWNERS.anonymous;
      throw error;
    }
  }

  /**
   * All keys and logins of a user share one rate limit. Service keys that act for the user share a
   * second, so that a chat back end cannot lock the user out. Revocations have a third, so that a
   * leaked key cannot block its own removal.
   */
  authorizeMember(org: OrgState, claim: Claim, permission: Permission): Caller {
    const key = requireKey(org, claim);
    // A valid key counts as used even if the request is then refused.
    if (!key.login) this.uses.record(key.id);
    const caller = authorizeKey(org, key, claim.onBehalfOf, permission);
    const { userId, readOnly } = key;
    const bucket = permission.revokes && !readOnly ? 'revoking' : 'own';
    this.rateLimit.consume(`${org.id} ${userId === null ? 'service' : bucket} ${caller.userId}`, performance.now());
    return caller;
  }

  /** Returns true for a service key that acts for no user, and false for any other valid key. */
  authorizeService(org: OrgState, claim: Claim): boolean {
    const key = requireKey(org, claim);
    if (key.userId !== null || claim.onBehalfOf !== undefined) return false;
    this.uses.record(key.id);
    this.rateLimit.consume(key.id, performance.now());
    return true;
  }

  /** Returns true for the operator's key, and false for any other, whether valid or not. */
  authorizeOperator(request: FastifyRequest): boolean {
    if (!this.isOperator(request)) return false;
    this.rateLimit.consume('operator', performance.now());
    return true;
  }

  private isOperator(request: FastifyRequest): boolean {
    const key = bearerOf(request);
    return key !== undefined && hashKey(key) === this.operatorHash;
  }
}

/**
 * Checks a caller again during a stream or slow work. It returns the caller with their current
 * role, or undefined if they have lost their access.
 */
export function reauthorize(org: OrgState, claim: Claim, permission: Permission): Caller | undefined {
  if (claim.login && claim.login.expiresAt <= Date.now()) return undefined;
  try {
    return authorize(org, claim, permission);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export function seqNotReached(minSeq: number): Refusal {
  return new Refusal('unavailable', `This instance has not yet seen event ${minSeq} (Skillog-Min-Seq). Try again.`);
}
