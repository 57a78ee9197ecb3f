import { randomBytes, randomUUID } from 'node:crypto';
import type { IssuedKey } from '#api';
import { type DomainEvent, formatKey, hashKey, KEY_SECRET_BYTES, type KeyDigest, keyOf, viewKey } from '#domain';

export const newKey = (org: string): string => formatKey(org, randomBytes(KEY_SECRET_BYTES));

/** A key that exists in the clear for the length of one request. */
export class FreshKey {
  readonly digest: KeyDigest;

  constructor(private readonly key: string) {
    this.digest = { id: randomUUID(), hash: hashKey(key) };
  }

  /** For a retry, the events name the first attempt's key, which nobody can show again. */
  issuedBy(events: DomainEvent[]): IssuedKey {
    const event = events.find((event) => event.type === 'KeyIssued');
    if (event === undefined) throw new Error('The command issued no key');
    return { ...viewKey(keyOf(event)), key: event.data.keyId === this.digest.id ? this.key : null };
  }
}
