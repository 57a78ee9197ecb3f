import type { FastifyRequest } from 'fastify';
import { Refusal } from '#api';
import {
  authorize,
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

/** No org has these ids. */
const OWNERS = { operator: '(operator)', strangers: '(strangers)' };

/** Gives an org as a service knows it, without waiting. A service that checks keys exports one. */
export class OrgLookup {
  constructor(readonly org: (id: string) => OrgState) {}
}

/** Turns a request's key into a caller. Keys are compared as hashes, so timing tells nothing about them. */
export class Authenticator {
  private readonly operatorHash: string | undefined;
  private readonly rateLimit: RateLimit;

  constructor(
    operatorKey: string | undefined,
    requestsPerMinute: number,
    private readonly tokens?: JwtVerifier,
  ) {
    this.operatorHash = operatorKey === undefined ? undefined : hashKey(operatorKey);
    this.rateLimit = new RateLimit(requestsPerMinute);
  }

  /** The claim of a request to an org's route. It names the org to catch up with before `admit`. */
  claimOf(request: FastifyRequest): Claim | Promise<Claim> {
    const key = bearerOf(request);
    if (key === undefined) throw new Refusal('unauthenticated', 'Send a key, as in "Authorization: Bearer KEY".');
    const keyHash = hashKey(key);
    if (keyHash === this.operatorHash) {
      throw new Refusal('forbidden', "The operator's key only manages orgs. Use the key of a member.");
    }
    const claim = { org: orgOfKey(key), keyHash, onBehalfOf: onBehalfOf(request) };
    if (this.tokens === undefined || !JwtVerifier.isToken(key)) return claim;
    return this.tokens.verify(key, keyHash).then((vouched) => ({ ...claim, ...vouched }));
  }

  /** Whose share of memory a request uses. It admits nobody and waits for no barrier; unknown keys share one owner. */
  async ownerOf(request: FastifyRequest, orgs: OrgLookup | undefined): Promise<string> {
    try {
      if (this.isOperator(request)) return OWNERS.operator;
      const claim = await this.claimOf(request);
      if (orgs === undefined) return OWNERS.strangers;
      requireKey(orgs.org(claim.org), claim);
      return claim.org;
    } catch (error) {
      if (error instanceof Refusal) return OWNERS.strangers;
      throw error;
    }
  }

  /**
   * All keys and logins of a user share one rate limit. Service keys that act for the user share another, so that a
   * chat back end cannot lock anyone out.
   */
  admit(org: OrgState, claim: Claim, permission: Permission): Caller {
    const caller = authorize(org, claim, permission);
    const { userId, readOnly } = caller.key;
    const ownLimit = permission.revokes && !readOnly ? 'revoking' : 'own';
    this.rateLimit.spend(`${org.id} ${userId === null ? 'service' : ownLimit} ${caller.userId}`, performance.now());
    return caller;
  }

  /** Admits a service key that names no user, where a route allows that. False for any other claim. */
  admitService(org: OrgState, claim: Claim): boolean {
    const key = requireKey(org, claim);
    if (key.userId !== null || claim.onBehalfOf !== undefined) return false;
    this.rateLimit.spend(key.id, performance.now());
    return true;
  }

  /** False for any other key, which the route still has to tell from an unknown one. */
  admitOperator(request: FastifyRequest): boolean {
    if (!this.isOperator(request)) return false;
    this.rateLimit.spend('operator', performance.now());
    return true;
  }

  private isOperator(request: FastifyRequest): boolean {
    const key = bearerOf(request);
    return key !== undefined && hashKey(key) === this.operatorHash;
  }
}

/** For an answer that outlasts the check on arrival: the caller as they are now, unless they have lost their access. */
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
