import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { withReserve } from '#log';
import type { Logger } from '#telemetry';
import { type Credentials, credentialsFile, readCredentials, saveCredentials } from './config/credentials.js';
import { MIN_KEY_LENGTH, type Settings, urlOf } from './settings.js';

const GENERATED_KEYS = {
  sealKey: {
    name: 'seal key',
    variable: 'SKILLOG_SEAL_KEY',
    loss: 'Values that were masked before cannot be unmasked, and subscriptions and webhooks must be made again.',
  },
  operatorKey: { name: 'operator key', variable: 'SKILLOG_OPERATOR_KEY', loss: 'The old one does not work.' },
};

const randomKey = () => randomBytes(32).toString('base64');

/**
 * The keys that a server runs with. Those in the environment take precedence. An embedded server
 * generates the others once and saves them in its data folder, where client commands find them too.
 */
export class Secrets {
  readonly operatorKey: string | undefined;
  readonly sealKey: string | undefined;
  private readonly saved: Omit<Credentials, 'url'> | undefined;
  /** The keys that were neither set nor saved, and so were generated at this start. */
  private readonly generated: (keyof typeof GENERATED_KEYS)[] = [];

  constructor(
    private readonly settings: Settings,
    logger: Logger,
  ) {
    if (settings.kafka === undefined) {
      const saved: Omit<Credentials, 'url'> = readCredentials(settings.dataDir) ?? {};
      this.generated = (['sealKey', 'operatorKey'] as const).filter(
        (name) => (settings[name] ?? saved[name]) === undefined,
      );
      for (const name of this.generated) saved[name] = randomKey();
      this.saved = saved;
    }
    this.operatorKey = settings.operatorKey ?? this.saved?.operatorKey;
    this.sealKey = settings.sealKey ?? this.saved?.sealKey;
    if (this.operatorKey !== undefined && this.operatorKey.length < MIN_KEY_LENGTH) {
      logger.warn({}, `SKILLOG_OPERATOR_KEY is shorter than ${MIN_KEY_LENGTH} characters, and may be guessed`);
    }
  }

  /**
   * Returns the key for the default org's admin, or undefined if that org is not wanted. Call
   * `save` before creating the org, or a crash could lose a generated key.
   */
  adminKey(isFirstStart: boolean, newKey: () => string): string | undefined {
    const { saved, settings } = this;
    if (saved === undefined || settings.operatorKey !== undefined || !isFirstStart) return settings.adminKey;
    return (saved.key = settings.adminKey ?? saved.key ?? newKey());
  }

  /** The key that client commands in this folder will find. */
  get savedKey(): string | undefined {
    return this.saved?.key;
  }

  /** A warning for each generated key, to be shown if the folder already held data. */
  get replacements(): string[] {
    const file = credentialsFile(this.settings.dataDir);
    return this.generated.map((key) => {
      const { name, variable, loss } = GENERATED_KEYS[key];
      return (
        `This folder holds data, but its ${name} is neither in ${file} nor in ${variable}, ` +
        `so it was replaced with a new one. ${loss} If you have the old key, put it back and start again.`
      );
    });
  }

  /** Until the server listens, the URL is the one that its settings ask for. */
  save(url = urlOf(this.settings.host, this.settings.port)): void {
    if (this.saved === undefined) return;
    const { dataDir } = this.settings;
    const credentials = { ...this.saved, url };
    try {
      withReserve(dataDir, () => saveCredentials(dataDir, credentials));
    } catch (error) {
      // A full disk need not stop a start that has nothing new to save.
      if (!isDeepStrictEqual(readCredentials(dataDir), credentials)) throw error;
    }
  }
}
