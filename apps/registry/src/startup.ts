import { basename, dirname, relative, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Refusal } from '#api';
import { DEFAULT_ORG, newKey } from '#domain';
import { Lifecycle, Output, Secrets, Settings } from '#server';
import { defaultOf } from '#server/config';
import { Logger } from '#telemetry';
import { WebConsole } from './console/console.js';
import { LINK_MINUTES } from './console/sign-in-link.js';
import { DefaultOrg } from './orgs/default-org.js';

const RETRY_MS = 1000;
const LOOPBACK = /^(localhost|::1|127(\.\d+){3})$/i;

/** What the registry does at a start: it makes the default org, and tells the user how to begin. */
@Injectable()
export class Startup {
  constructor(
    private readonly settings: Settings,
    private readonly secrets: Secrets,
    private readonly defaultOrg: DefaultOrg,
    private readonly webConsole: WebConsole,
    private readonly lifecycle: Lifecycle,
    private readonly logger: Logger,
    private readonly output: Output,
  ) {}

  /** On Kafka, a short outage of the brokers is waited out. */
  async prepare(): Promise<void> {
    for (;;) {
      try {
        await this.ensureDefaultOrg();
        return;
      } catch (error) {
        if (!(error instanceof Refusal) || this.settings.kafka === undefined) throw error;
        await sleep(RETRY_MS, undefined, { signal: this.lifecycle.stopping });
      }
    }
  }

  greet(url: string): string[] {
    const { host, kafka, dataDir, operatorKey } = this.settings;
    const key = this.secrets.savedKey;
    // A sign-in link is offered only where no other machine can reach the server.
    const link = key !== undefined && LOOPBACK.test(host) && this.webConsole.signInLink.issue(url, key);
    const first = `Console: ${link ? `${link} (signs in once, within ${LINK_MINUTES} minutes)` : `${url}/`}`;
    const isDefaultFolder = resolve(dataDir) === resolve(defaultOf('data') ?? '');
    const variable = isDefaultFolder ? '' : `SKILLOG_DATA=${quoted(dataDir)} `;
    const skillog = `  ${variable}${commandFor(process.argv[1] ?? '')}`;
    if (key !== undefined) {
      const command = `${skillog} run "/translate Scrivi a ana@example.com"`;
      return [first, '', 'Try this in another terminal, in this folder:', '', command, ''];
    }
    if (kafka || operatorKey !== undefined) return [first];
    return [
      first,
      '',
      "No member's key is saved here, as after a load. Earlier keys still work: put one in SKILLOG_KEY.",
      'For a new one, run these in another terminal, in this folder. A first start has ORG default and USER admin.',
      '',
      `${skillog} org list`,
      `${skillog} org admin-key ORG USER`,
      '',
    ];
  }

  private async ensureDefaultOrg(): Promise<void> {
    const { secrets, defaultOrg } = this;
    const isFirstStart = await defaultOrg.isJournalEmpty();
    // These warnings bypass the logger, so that no log level hides them.
    for (const line of isFirstStart ? [] : secrets.replacements) {
      this.output.stderr.write(`warning: ${line}\n`);
    }
    const key = secrets.adminKey(isFirstStart, () => newKey(DEFAULT_ORG));
    if (key !== undefined) secrets.save();
    if ((await defaultOrg.ensure(key, this.settings.tier)) || key === undefined) return;
    this.logger.warn({}, 'SKILLOG_ADMIN_KEY is no key of the org "default". Get one: skillog org admin-key');
  }
}

/** Returns the command that the user would type to start the program at `script`. */
function commandFor(script: string): string {
  if (basename(script) !== 'skillog') return `node ${quoted(relative('.', script))}`;
  return basename(dirname(script)) === '.bin' ? 'npx skillog' : 'skillog';
}

const quoted = (word: string): string => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);
