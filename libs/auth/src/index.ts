export { Authenticator, OrgLookup, reauthorize, seqNotReached } from './authenticator.js';
export { type Issuer, isWebAddress, JwtVerifier, type OidcSettings } from './jwt-verifier.js';
export { KeyUses } from './key-uses.js';
