import { hash, randomBytes, randomUUID } from 'node:crypto';
import type { IssuedKey } from '#api';
import type { KeyDigest } from './decide/keys.js';
import type { DomainEvent } from './events.js';
import { keyOf } from './evolve.js';
import { viewKey } from './views.js';

export const DEFAULT_ORG = 'default';

const KEY_SECRET_BYTES = 24;
const KEY_PATTERN = /^skl_([a-z0-9-]{1,64})_[0-9a-f]{48}$/;

/** A key names its org, so that a service can catch up with that org before it checks the key. */
export const newKey = (org: string): string => `skl_${org}_${randomBytes(KEY_SECRET_BYTES).toString('hex')}`;

/** A key that the operator made up has no org in it, and can only be the default org's. */
export const orgOfKey = (key: string): string => KEY_PATTERN.exec(key)?.[1] ?? DEFAULT_ORG;

/** Keys are long and random, so a fast hash without salt is enough. */
export const hashKey = (key: string): string => hash('sha256', key);

/** A new key, which is held in the clear only for the request that issues it. */
export class FreshKey {
  readonly digest: KeyDigest;

  constructor(private readonly key: string) {
    this.digest = { id: randomUUID(), hash: hashKey(key) };
  }

  /** The answer to a request for a key. A retry gets `key: null`, because only the first key's hash was stored. */
  issuedBy(events: DomainEvent[]): IssuedKey {
    const event = events.find((event) => event.type === 'KeyIssued');
    if (event === undefined) throw new Error('The command issued no key');
    const expiresAt = events.find((event) => event.type === 'KeyExpirySet')?.data.expiresAt;
    return {
      ...viewKey({ ...keyOf(event), expiresAt }, null),
      key: event.data.keyId === this.digest.id ? this.key : null,
    };
  }
}
