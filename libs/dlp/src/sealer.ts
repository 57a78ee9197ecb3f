import * as crypto from 'node:crypto';
import { invalidRequest } from '#api';
import type { Originals } from './mask.js';

/*
 * The sealed format. Callers store these texts, so version 1 must open for ever.
 *
 *   sealed     "v1." + base64url(nonce + ciphertext + tag), without padding
 *   cipher     AES-256-GCM, with a random nonce of 12 bytes and a tag of 16
 *   bound to   "v1." + the org's id, in UTF-8, as additional data
 *   plaintext  the JSON text [userId, [[mask, original], ...], seq] in UTF-8; JSON escapes keep lone surrogates
 *   seq        the org's last event at the time, which tells a user from a later one with the same id;
 *              it may be null or absent
 *
 * It names no key: each one is tried in turn.
 */
const VERSION = 'v1.';
const CIPHER = 'aes-256-gcm';
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
type Plaintext = [userId: string, originals: [string, string][], seq?: number | null];

/** Nonces are fetched in bulk, since one call for random bytes costs about as much as sealing. */
const POOLED_NONCES = 512;

/** Reads comma-separated base64 keys. An error never shows a key. */
export function parseSealKeys(text: string): Buffer[] {
  return text.split(',').map((entry, index) => {
    if (!/^[\w+/-]{43}=?$/.test(entry.trim())) {
      throw new Error(
        `Seal key ${index + 1} is not ${KEY_BYTES} bytes in base64. ` +
          `Make one with "openssl rand -base64 ${KEY_BYTES}", and separate keys with commas.`,
      );
    }
    return Buffer.from(entry.trim(), 'base64');
  });
}

export class Sealer {
  private readonly sealingKey: crypto.KeyObject;
  /** The keys are exposed so that a worker thread can build a sealer of its own. */
  readonly keys: crypto.KeyObject[];
  private nonces = Buffer.alloc(0);

  /** The first key seals, and every key can open, so a new key goes in front. */
  constructor(keys: Uint8Array[]) {
    this.keys = keys.map((key) => crypto.createSecretKey(key));
    const [first] = this.keys;
    if (first === undefined || keys.some((key) => key.length !== KEY_BYTES)) {
      throw new Error(`Sealing needs at least one key, and each must be ${KEY_BYTES} bytes`);
    }
    this.sealingKey = first;
  }

  seal({ org, userId, seq }: { org: string; userId: string; seq?: number }, originals: Originals): string {
    const nonce = this.nextNonce();
    const cipher = crypto.createCipheriv(CIPHER, this.sealingKey, nonce).setAAD(Buffer.from(VERSION + org));
    const ciphertext = cipher.update(JSON.stringify([userId, [...originals], seq] satisfies Plaintext), 'utf8');
    return VERSION + Buffer.concat([nonce, ciphertext, cipher.final(), cipher.getAuthTag()]).toString('base64url');
  }

  open(org: string, sealed: string): { userId: string; originals: Originals; seq: number | undefined } {
    const bytes = Buffer.from(sealed.slice(VERSION.length), 'base64url');
    // Base64 decoding ignores stray characters, so the text must also encode back to itself.
    if (sealed === VERSION + bytes.toString('base64url') && bytes.length > NONCE_BYTES + TAG_BYTES) {
      for (const key of this.keys) {
        const plaintext = decrypt(key, org, bytes);
        if (plaintext === undefined) continue;
        const [userId, originals, seq] = JSON.parse(plaintext) as Plaintext;
        return { userId, originals: new Map(originals), seq: seq ?? undefined };
      }
    }
    const message = 'must be exactly as Skillog gave it to this org, and sealed with a key that the server still has';
    throw invalidRequest('sealed', message);
  }

  /**
   * Seals a secret that an org's event must hold, such as a key. It is bound to `ORG/PURPOSE`, which is no org's id, so the
   * unmask route cannot open one that was taken from an audit export.
   */
  sealSecret(org: string, purpose: string, secret: string): string {
    return this.seal({ org: `${org}/${purpose}`, userId: '' }, new Map([['key', secret]]));
  }

  /** Undefined if no key of this sealer opens it. */
  openSecret(org: string, purpose: string, sealed: string): string | undefined {
    try {
      return this.open(`${org}/${purpose}`, sealed).originals.get('key');
    } catch {
      return undefined;
    }
  }

  /** Hashes an id irreversibly. The result is stable for an org until the sealing key changes. */
  pseudonymOf(org: string, id: string): string {
    const key = crypto.hkdfSync('sha256', this.sealingKey, org, 'skillog pseudonym', KEY_BYTES);
    return crypto.createHmac('sha256', Buffer.from(key)).update(id).digest('hex');
  }

  private nextNonce(): Buffer {
    if (this.nonces.length === 0) this.nonces = crypto.randomBytes(NONCE_BYTES * POOLED_NONCES);
    const nonce = this.nonces.subarray(0, NONCE_BYTES);
    this.nonces = this.nonces.subarray(NONCE_BYTES);
    return nonce;
  }
}

function decrypt(key: crypto.KeyObject, org: string, bytes: Buffer): string | undefined {
  const decipher = crypto.createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
  decipher.setAAD(Buffer.from(VERSION + org)).setAuthTag(bytes.subarray(-TAG_BYTES));
  const plaintext = decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES));
  try {
    decipher.final();
  } catch {
    return undefined;
  }
  return plaintext.toString();
}
