import { appendFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { isSlug, SLUG_RULE, type Tier, TIERS } from '#api';
import type { OidcSettings } from '#auth';
import { parseSealKeys } from '#dlp';
import { DEFAULT_ORG, orgOfKey, ReservedSlugs } from '#domain';
import { LOG_LEVELS, type LogLevel, type Role, ROLES } from '#telemetry';
import type { GivenFlags } from './config/flags.js';
import { readOidcSettings } from './oidc-settings.js';
import { anyText, choice, describe, listOf, onOrOff, SettingSource, wholeNumber } from './config/setting-source.js';
import { readStoreSettings, type StoreSettings } from './store/index.js';
import { parseWebhookHost, WebhookHosts } from './webhook-hosts.js';

export const MIN_KEY_LENGTH = 32;

const CONSISTENCIES = ['strict', 'eventual'] as const;

/** The OpenAI-compatible server behind the chat gateway. */
export interface LlmSettings {
  /** The base URL. Its query may hold a key. */
  url: string;
  key: string | undefined;
  /** How long the server may stay silent. */
  timeoutMs: number;
}

/** The service that finds names and places. It speaks Presidio's `POST /analyze`. */
export interface RecognizerSettings {
  /** The base URL. Its query may hold a key. */
  url: string;
  /** The code of a language that the service knows, such as `en`. */
  language: string;
  /** How long one of its answers may take. */
  timeoutMs: number;
}

/** A server's checked flags and variables. It is a class so that Nest can inject it by type. */
export class Settings implements StoreSettings {
  readonly dataDir: string;
  readonly kafka: StoreSettings['kafka'];
  readonly host: string;
  readonly port: number;
  readonly roles: readonly Role[];
  readonly consistency: (typeof CONSISTENCIES)[number];
  readonly maxStaleMs: number;
  readonly replay: boolean;
  readonly rateLimit: number;
  readonly orgCapacityMib: number;
  readonly tier: Tier | undefined;
  readonly reserved: ReservedSlugs;
  readonly llm: LlmSettings | undefined;
  readonly recognizer: RecognizerSettings | undefined;
  readonly webhookHosts: WebhookHosts;
  readonly oidc: OidcSettings | undefined;
  /** Without a file, the call log goes to standard output. */
  readonly callLog: { file?: string } | undefined;
  readonly logLevel: LogLevel;
  readonly adminKey: string | undefined;
  readonly operatorKey: string | undefined;
  readonly sealKey: string | undefined;

  constructor(source: SettingSource) {
    ({ dataDir: this.dataDir, kafka: this.kafka } = readStoreSettings(source));
    this.host = source.get('host', anyText);
    this.port = source.get('port', wholeNumber(0, 65535));
    this.roles = source.optional('role', roleList) ?? ROLES;
    this.consistency = source.get('consistency', choice(CONSISTENCIES));
    this.maxStaleMs = source.get('max-stale', wholeNumber(0, 1e9)) * 1000;
    this.replay = source.optional('replay', onOrOff) ?? false;
    this.rateLimit = source.get('rate-limit', wholeNumber(0, 1e9));
    this.orgCapacityMib = source.get('org-capacity', wholeNumber(1, 1e6));
    this.tier = source.optional('tier', choice(TIERS));
    this.reserved = new ReservedSlugs(
      source.get('reserved-commands', listOf(slug)),
      source.get('builtins', listOf(slug)),
    );
    this.llm = readLlm(source);
    this.recognizer = readRecognizer(source);
    this.webhookHosts = new WebhookHosts(source.optional('webhook-hosts', listOf(parseWebhookHost)) ?? []);
    this.oidc = readOidcSettings(source);
    this.callLog = source.optional('call-log', callLog);
    this.logLevel = source.get('log-level', choice(LOG_LEVELS));
    this.adminKey = source.secret('admin-key', adminKey);
    this.operatorKey = source.secret('operator-key', bearerKey);
    this.sealKey = source.secret('seal-key', (text) => (parseSealKeys(text), text));
    checkTogether(this);
  }
}

/** Throws an error that names the setting, if one is wrong or does not go with another. */
export const readSettings = (flags: GivenFlags, env: NodeJS.ProcessEnv): Settings =>
  new Settings(new SettingSource(flags, env));

function readLlm(source: SettingSource): LlmSettings | undefined {
  const url = source.optional('llm-url', baseUrl);
  const key = source.secret('llm-key', bearerKey);
  const timeoutMs = source.get('llm-timeout', wholeNumber(1, 86_400)) * 1000;
  return url === undefined ? undefined : { url, key, timeoutMs };
}

function readRecognizer(source: SettingSource): RecognizerSettings | undefined {
  const url = source.optional('recognizer-url', baseUrl);
  const language = source.get('recognizer-language', anyText);
  const timeoutMs = source.get('recognizer-timeout', wholeNumber(1, 300)) * 1000;
  // The URL of the `/analyze` route itself is accepted in place of the base URL.
  return url === undefined ? undefined : { url: url.replace(/\/analyze\/?(?=\?|$)/, '/'), language, timeoutMs };
}

/** Reads an outside service's URL. Errors never quote it, since its query may hold a key. */
function baseUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error('must be a URL that starts with http:// or https://.');
  if (url.username || url.password) throw new Error('must hold no user or password.');
  if (url.hash) throw new Error('must have no fragment. Write a # in its query as %23.');
  return url.href;
}

function checkTogether({ kafka, roles, adminKey, operatorKey, sealKey }: Settings): void {
  if (adminKey !== undefined && adminKey === operatorKey) {
    throw new Error('SKILLOG_ADMIN_KEY and SKILLOG_OPERATOR_KEY must differ.');
  }
  if (kafka === undefined) {
    if (ROLES.every((role) => roles.includes(role))) return;
    throw new Error(
      'The embedded log needs all three roles in one process. ' +
        `Add --kafka, or run \`skillog serve\` without ${describe('role')}.`,
    );
  }
  // Each role is asked only for the secrets that it uses.
  const missing = [
    ...(operatorKey === undefined && roles.includes('registry') ? ['SKILLOG_OPERATOR_KEY'] : []),
    ...(sealKey === undefined && roles.some((role) => role !== 'projector') ? ['SKILLOG_SEAL_KEY'] : []),
  ];
  if (missing.length === 0) return;
  throw new Error(
    `With --kafka, ${missing.join(' and ')} must be set, and be the same on every instance. ` +
      'Make a key with "openssl rand -base64 32".',
  );
}

/** Opens the file once, so that one which cannot be written stops the start, not the first call. */
function callLog(text: string): Settings['callLog'] {
  if (/^(false|0|off)$/i.test(text)) return undefined;
  if (/^(true|1|on|-)$/i.test(text)) return {};
  appendFileSync(anyText(text), '', { mode: 0o600 });
  return { file: text };
}

function roleList(text: string): Role[] {
  const roles = listOf(choice(ROLES))(text);
  if (roles.length === 0) throw new Error(`must name at least one of ${ROLES.join(', ')}.`);
  return roles;
}

function slug(text: string): string {
  const name = text.replace(/^\//, '').toLowerCase();
  if (!isSlug(name)) throw new Error(`"${text}" is not a slug: ${SLUG_RULE}.`);
  return name;
}

function bearerKey(key: string): string {
  if (!/^[ -~]+$/.test(key)) throw new Error('must be printable ASCII, because it travels in a header.');
  return key;
}

function adminKey(key: string): string {
  if (key.length < MIN_KEY_LENGTH) throw new Error(`must be at least ${MIN_KEY_LENGTH} characters.`);
  if (orgOfKey(key) !== DEFAULT_ORG) throw new Error(`is for the org "${DEFAULT_ORG}", but this key names another.`);
  return bearerKey(key);
}

/** A server that listens on every address is reached on loopback. */
export function urlOf(host: string, port: number): string {
  if (host === '0.0.0.0' || host === '::') return `http://127.0.0.1:${port}`;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/**
 * The URL of a route of an outside service. The base's query is kept: `https://host/ai/?v=1` and
 * `models` give `https://host/ai/models?v=1`. A query can hold a key, so neither URL may reach a
 * log or an error.
 */
export function urlUnder(baseUrl: string, route: string): URL {
  const url = new URL(baseUrl);
  url.pathname = `${url.pathname.replace(/\/+$/, '')}/${route}`;
  return url;
}
