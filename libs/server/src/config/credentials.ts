import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/**
 * What a local `serve` leaves in its data folder, for client commands and for its own next start.
 */
export interface Credentials {
  url: string;
  key?: string;
  operatorKey?: string;
  sealKey?: string;
}

export const CREDENTIALS_FILE = 'credentials.json';

export const credentialsFile = (dataDir: string): string => join(dataDir, CREDENTIALS_FILE);

export function saveCredentials(dataDir: string, credentials: Credentials): void {
  saveSecrets(credentialsFile(dataDir), credentials);
}

/**
 * Replaces a JSON file in one step, so that a reader or a crash never meets half of it. Only its owner
 * can read it.
 */
export function saveSecrets(file: string, secrets: object): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const draft = `${file}.${randomUUID()}`;
  try {
    writeFileSync(draft, `${JSON.stringify(secrets, null, 2)}\n`, { mode: 0o600, flag: 'wx', flush: true });
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

/**
 * Undefined if nothing was saved. A damaged file is an error that names it and quotes none of its
 * secrets.
 */
export function readCredentials(dataDir: string): Credentials | undefined {
  const file = credentialsFile(dataDir);
  if (!existsSync(file)) return undefined;
  const saved = jsonOrNothing(new TextDecoder().decode(readFileSync(file)));
  if (isCredentials(saved)) return saved;
  throw new Error(
    `${file} is damaged: it must be UTF-8 JSON with a "url", and text for each key. ` +
      'Repair it or restore it from a backup, since it may hold the only copy of its keys.',
  );
}

export function jsonOrNothing(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function isCredentials(value: unknown): value is Credentials {
  if (typeof value !== 'object' || value === null) return false;
  const { url, key, operatorKey, sealKey }: Partial<Record<keyof Credentials, unknown>> = value;
  return (
    typeof url === 'string' &&
    [key, operatorKey, sealKey].every((secret) => secret === undefined || typeof secret === 'string')
  );
}
