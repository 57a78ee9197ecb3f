import { hash } from 'node:crypto';

export const DEFAULT_ORG = 'default';

export const KEY_SECRET_BYTES = 24;
const KEY_PATTERN = /^skl_([a-z0-9-]{1,64})_[0-9a-f]{48}$/;

/** A key names its org, so that a service knows which partition to catch up with before it trusts the key. */
export const formatKey = (org: string, secret: Buffer): string => `skl_${org}_${secret.toString('hex')}`;

/** A key that the operator made up has no org in it, and can only be the default org's. */
export const orgOfKey = (key: string): string => KEY_PATTERN.exec(key)?.[1] ?? DEFAULT_ORG;

/** Keys are long and random, so a fast hash without salt is enough. */
export const hashKey = (key: string): string => hash('sha256', key);
