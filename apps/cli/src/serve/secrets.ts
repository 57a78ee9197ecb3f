import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { DEFAULT_ORG } from '#domain';
import { newKey } from '#registry';
import { type Credentials, readCredentials, saveCredentials } from '../credentials.js';
import type { Settings } from './settings.js';

const randomKey = () => randomBytes(32).toString('base64');

/**
 * The keys that a server runs with. The environment's come first. An embedded server makes up the rest once and keeps
 * them in its data folder, where client commands find them too.
 */
export class Secrets {
  readonly operatorKey: string | undefined;
  readonly sealKey: string | undefined;
  private readonly saved: Omit<Credentials, 'url'> | undefined;

  constructor(private readonly settings: Settings) {
    if (settings.kafka === undefined) {
      const saved: Omit<Credentials, 'url'> = readCredentials(settings.dataDir) ?? {};
      if (settings.operatorKey === undefined) saved.operatorKey ??= randomKey();
      if (settings.sealKey === undefined) saved.sealKey ??= randomKey();
      this.saved = saved;
    }
    this.operatorKey = settings.operatorKey ?? this.saved?.operatorKey;
    this.sealKey = settings.sealKey ?? this.saved?.sealKey;
  }

  /** The key of the default org's admin, if that org is wanted. Save before using it, or a crash would lose it. */
  adminKey(isFirstStart: boolean): string | undefined {
    const { saved, settings } = this;
    if (saved === undefined || settings.operatorKey !== undefined || !isFirstStart) return settings.adminKey;
    return (saved.key = settings.adminKey ?? saved.key ?? newKey(DEFAULT_ORG));
  }

  /** The key that client commands in this folder will find. */
  get savedKey(): string | undefined {
    return this.saved?.key;
  }

  save(url: string): void {
    if (this.saved === undefined) return;
    const { dataDir } = this.settings;
    const credentials = { ...this.saved, url };
    try {
      saveCredentials(dataDir, credentials);
    } catch (error) {
      // A full disk need not stop a start that has nothing new to save.
      if (!isDeepStrictEqual(readCredentials(dataDir), credentials)) throw error;
    }
  }
}
