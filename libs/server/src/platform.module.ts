import { type DynamicModule, Module, type Provider } from '@nestjs/common';
import { Authenticator, JwtVerifier, KeyUses } from '#auth';
import { parseSealKeys, Sealer } from '#dlp';
import { ReservedSlugs } from '#domain';
import { Timeouts } from '#limits';
import { Journal, openKafkaLog, openSqliteLog, requireJournal, SideStore } from '#log';
import { ProjectionRunner } from '#projection';
import { createLogger, Logger, Telemetry } from '#telemetry';
import { CREDENTIALS_FILE } from './config/index.js';
import { Flusher } from './flusher.js';
import { Lifecycle } from './lifecycle.js';
import { Secrets } from './secrets.js';
import { Settings } from './settings.js';
import { takeFolder } from './store/index.js';

/** Where a server writes: log lines and warnings to `stderr`, and the call log to `stdout`. */
export class Output {
  constructor(
    readonly stdout: { write(text: string): unknown },
    readonly stderr: { write(text: string): unknown },
  ) {}
}

/** The `--data` folder. A provider that injects this is created only after the folder is locked. */
export abstract class DataFolder {
  abstract path: string;
}

const providers: Provider[] = [
  {
    provide: Logger,
    inject: [Settings, Output],
    useFactory: ({ logLevel }: Settings, { stderr }: Output) => createLogger(logLevel, stderr),
  },
  Telemetry,
  { provide: ReservedSlugs, inject: [Settings], useFactory: ({ reserved }: Settings) => reserved },
  {
    provide: DataFolder,
    inject: [Settings, Lifecycle],
    async useFactory({ kafka, roles, dataDir }: Settings, lifecycle: Lifecycle) {
      if (!kafka || roles.includes('registry')) await lifecycle.onRelease(takeFolder(dataDir));
      if (!kafka) requireJournal(dataDir, [CREDENTIALS_FILE]);
      return { path: dataDir };
    },
  },
  {
    provide: Journal,
    // Secrets come first, so that a damaged credentials file stops the start before a log is made.
    inject: [Settings, Lifecycle, Logger, Telemetry, Timeouts, Secrets],
    async useFactory(
      { kafka, dataDir }: Settings,
      lifecycle: Lifecycle,
      logger: Logger,
      telemetry: Telemetry,
      { openLogMs }: Timeouts,
    ) {
      const warn = (message: string) => logger.warn({}, message);
      const log = kafka
        ? await openKafkaLog({ ...kafka, logger: { warn }, openTimeoutMs: openLogMs })
        : openSqliteLog(dataDir);
      await lifecycle.onRelease(() => log.close());
      telemetry.watchDisk(() => log.isDiskFull?.() === true);
      return Journal.open(log, openLogMs);
    },
  },
  {
    provide: SideStore,
    inject: [Journal, Lifecycle, Logger],
    async useFactory(journal: Journal, lifecycle: Lifecycle, logger: Logger) {
      const store = new SideStore(journal.log.side, journal.id, (message) => logger.warn({}, message));
      await lifecycle.onRelease(() => store.close());
      return store;
    },
  },
  {
    provide: ProjectionRunner,
    inject: [Settings, Lifecycle, Journal, Logger, Telemetry],
    useFactory: (
      { dataDir, replay }: Settings,
      { fail }: Lifecycle,
      journal: Journal,
      logger: Logger,
      telemetry: Telemetry,
    ) => new ProjectionRunner({ journal, logger, telemetry, folder: dataDir, replay, onFailure: fail }),
  },
  {
    provide: Secrets,
    inject: [Settings, Logger, DataFolder],
    useFactory: (settings: Settings, logger: Logger) => new Secrets(settings, logger),
  },
  {
    provide: Sealer,
    inject: [Secrets],
    // A projector that runs alone has no seal key, and injects no sealer.
    useFactory: ({ sealKey }: Secrets) => (sealKey ? new Sealer(parseSealKeys(sealKey)) : null),
  },
  { provide: KeyUses, inject: [SideStore], useFactory: (store: SideStore) => new KeyUses(store) },
  {
    provide: Flusher,
    inject: [KeyUses, Logger, Lifecycle],
    useFactory: (uses: KeyUses, logger: Logger, lifecycle: Lifecycle) =>
      new Flusher('uses of keys', () => uses.flush(), logger, lifecycle),
  },
  {
    provide: Authenticator,
    inject: [Settings, Secrets, KeyUses, Logger, Timeouts],
    useFactory({ oidc, rateLimit }: Settings, secrets: Secrets, uses: KeyUses, logger: Logger, timeouts: Timeouts) {
      const tokens = oidc && new JwtVerifier(oidc, logger, timeouts.tokenCacheMs);
      return new Authenticator(secrets.operatorKey, rateLimit, uses, tokens);
    },
  },
];

/** What the services of one server share. The module is global, so each can inject any of it. */
@Module({ providers, exports: providers })
export class PlatformModule {
  static of(settings: Settings, lifecycle: Lifecycle, timeouts: Timeouts, output: Output): DynamicModule {
    const given: Provider[] = [
      { provide: Settings, useValue: settings },
      { provide: Lifecycle, useValue: lifecycle },
      { provide: Timeouts, useValue: timeouts },
      { provide: Output, useValue: output },
    ];
    return { module: PlatformModule, global: true, providers: given, exports: given };
  }
}
