import { lookup } from 'node:dns/promises';
import { setMaxListeners } from 'node:events';
import { type AddressInfo, isIPv6 } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { Refusal } from '#api';
import { parseSealKeys, Sealer } from '#dlp';
import { createLogger, Authenticator, type Logger, Readiness, Telemetry, Tokens } from '#http';
import { DiskFull, isLackOfSpace, Journal, lockFolder, LogTransport, requireJournal } from '#log';
import { DefaultOrg } from '#registry';
import { CREDENTIALS_FILE } from '../session/credentials.js';
import { messageOf } from '../terminal/failure.js';
import { say } from '../terminal/output.js';
import { compose } from './compose.js';
import { serveConsole } from './console.js';
import { Drain } from './drain.js';
import { Secrets } from './secrets.js';
import { describe } from './setting-source.js';
import { MIN_KEY_LENGTH, type Settings } from './settings.js';
import { SignInLink } from './sign-in-link.js';
import { openLog } from './store.js';

const LOOPBACK = /^(localhost|::1|127(\.\d+){3})$/i;

export interface Started {
  url: string;
  /** Whether client commands in this folder will find a key. */
  isKeySaved: boolean;
  /** For the saved key, and only where no other machine can reach the server. */
  signInLink: string | undefined;
}

/** The life of one process's services: what starts in which order, and stops in the reverse. */
export class Server {
  /** Rejects when the server can no longer run, during its start or after. It should then be closed. */
  readonly failure: Promise<never>;
  private fail!: (error: unknown) => void;
  private readonly logger: Logger;
  private readonly stopping = new AbortController();
  private readonly undo: (() => unknown)[] = [];

  /** `afterReplay` runs once the server has caught up, before it reports that it is ready. */
  constructor(
    private readonly settings: Settings,
    private readonly afterReplay?: () => Promise<void>,
  ) {
    this.logger = createLogger(settings.logLevel);
    this.failure = new Promise((_, reject) => (this.fail = reject));
    this.failure.catch(() => undefined);
    // Every open stream listens.
    setMaxListeners(0, this.stopping.signal);
  }

  /** Resolves once the server has caught up and is listening. */
  async start(): Promise<Started> {
    try {
      return await Promise.race([this.boot(), this.failure]);
    } catch (error) {
      if (!isLackOfSpace(error)) throw error;
      const reason = error instanceof DiskFull ? '' : ` (${error.message})`;
      const detail = `The disk of ${this.settings.dataDir} is full or takes no writes${reason}.`;
      throw new Error(`${describe('data')}: ${detail} Free some space.`, { cause: error });
    }
  }

  /** Finishes the requests under way first. */
  async close(): Promise<void> {
    this.stopping.abort();
    for (let step = this.undo.pop(); step; step = this.undo.pop()) await step();
  }

  private async boot(): Promise<Started> {
    const { settings, logger } = this;
    const { kafka, roles, dataDir, reserved } = settings;
    if (kafka === undefined || roles.includes('registry')) this.undo.push(takeFolder(dataDir));
    if (kafka === undefined) requireJournal(dataDir, [CREDENTIALS_FILE]);
    const secrets = new Secrets(settings);
    if (secrets.operatorKey !== undefined && secrets.operatorKey.length < MIN_KEY_LENGTH) {
      logger.warn({}, `SKILLOG_OPERATOR_KEY is shorter than ${MIN_KEY_LENGTH} characters, and may be guessed`);
    }

    const log = await openLog(settings, logger);
    this.undo.push(() => log.close());
    const journal = await Journal.open(log);
    const telemetry = new Telemetry(logger);
    telemetry.watchDisk(() => log.isDiskFull?.() === true);
    const readiness = new Readiness(settings.maxStaleMs, this.stopping.signal);
    const authenticator = new Authenticator(
      secrets.operatorKey,
      settings.rateLimit,
      settings.oidc && new Tokens(settings.oidc, logger),
    );
    const sealer = secrets.sealKey === undefined ? undefined : new Sealer(parseSealKeys(secrets.sealKey));
    const app = await compose(
      settings,
      { journal, logger, telemetry, readiness, authenticator, reserved, sealer },
      this.fail,
    );
    const fastify = app.get(HttpAdapterHost).httpAdapter.getInstance<FastifyInstance>();
    const drain = new Drain(fastify);
    const link = new SignInLink();
    if (roles.includes('registry')) {
      serveConsole(fastify);
      link.serve(fastify);
    }
    // The transport is closed with the application, after the listener: a write under way must still read itself back.
    app.connectMicroservice({ strategy: new LogTransport(log, this.fail) });
    this.undo.push(() => app.close());
    await app.init();
    await app.startAllMicroservices();
    for (const barrier of telemetry.watched) {
      barrier.start();
      this.undo.push(() => barrier.stop());
    }

    // In a cluster, probes need an answer during a long replay. On a laptop, an open port should mean "ready".
    const earlyUrl = kafka && (await this.listen(fastify, drain));
    await Promise.all(telemetry.watched.map(({ ready }) => ready));
    if (kafka === undefined && !(await app.get(DefaultOrg).isJournalEmpty())) {
      // This bypasses the logger so that no log level hides it.
      say(...secrets.replacements.map((line) => `warning: ${line}`));
    }
    if (roles.includes('registry')) await this.ensureDefaultOrg(app.get(DefaultOrg), secrets);
    await this.afterReplay?.();
    readiness.started = true;
    const url = earlyUrl ?? (await this.listen(fastify, drain));
    secrets.save(url);
    const { savedKey } = secrets;
    const signInLink = savedKey !== undefined && LOOPBACK.test(settings.host) ? link.issue(url, savedKey) : undefined;
    return { url, isKeySaved: savedKey !== undefined, signInLink };
  }

  private async ensureDefaultOrg(org: DefaultOrg, secrets: Secrets): Promise<void> {
    const { host, port, tier, kafka } = this.settings;
    for (;;) {
      try {
        const key = secrets.adminKey(await org.isJournalEmpty());
        if (key !== undefined) secrets.save(urlOf(host, port));
        if ((await org.ensure(key, tier)) || key === undefined) return;
        this.logger.warn({}, 'SKILLOG_ADMIN_KEY is no key of the org "default". Get one: skillog org admin-key');
        return;
      } catch (error) {
        // A broker's hiccup is waited out.
        if (!(error instanceof Refusal) || kafka === undefined) throw error;
        await sleep(1000, undefined, { ref: false });
      }
    }
  }

  private async listen(fastify: FastifyInstance, drain: Drain): Promise<string> {
    const { host, port } = this.settings;
    try {
      // For a name with two addresses, Fastify would open a second server that nothing here watches or drains.
      await fastify.listen({ host: (await lookup(host)).address, port });
    } catch (error) {
      const advice = `Choose another ${describe('port')} or ${describe('host')}.`;
      throw new Error(`Cannot listen on ${host}, port ${port}: ${messageOf(error)}. ${advice}`, { cause: error });
    }
    this.undo.push(() => drain.close());
    return urlOf(host, (fastify.server.address() as AddressInfo).port);
  }
}

function takeFolder(dataDir: string): () => void {
  try {
    return lockFolder(dataDir);
  } catch (error) {
    throw new Error(`${describe('data')}: ${messageOf(error)}`, { cause: error });
  }
}

/** A server that listens on every address is reached on loopback. */
function urlOf(host: string, port: number): string {
  if (host === '0.0.0.0' || host === '::') return `http://127.0.0.1:${port}`;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}
