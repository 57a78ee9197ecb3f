import { type Tier, TIERS } from '#api';
import { parseSealKeys } from '#dlp';
import { DEFAULT_ORG, isSlug, orgOfKey, ReservedSlugs, SLUG_RULE } from '#domain';
import { LOG_LEVELS, type LogLevel, type OidcSettings, type Role, ROLES } from '#http';
import { CONSISTENCIES, type Consistency, type ModelServer, type RecognizerService } from '#invocation';
import { type CallLog, parseCallLog } from './call-log.js';
import type { GivenFlags } from './flags.js';
import { readOidcSettings } from './oidc-settings.js';
import { anyText, choice, describe, listOf, SettingSource, wholeNumber } from './setting-source.js';
import { readStoreSettings, type StoreSettings } from './store.js';

export const MIN_KEY_LENGTH = 32;

export interface Settings extends StoreSettings {
  host: string;
  port: number;
  roles: readonly Role[];
  consistency: Consistency;
  maxStaleMs: number;
  rateLimit: number;
  orgCapacityMib: number;
  tier: Tier | undefined;
  reserved: ReservedSlugs;
  llm: ModelServer | undefined;
  recognizer: RecognizerService | undefined;
  oidc: OidcSettings | undefined;
  callLog: CallLog | undefined;
  logLevel: LogLevel;
  adminKey: string | undefined;
  operatorKey: string | undefined;
  sealKey: string | undefined;
}

export function readSettings(flags: GivenFlags, env: NodeJS.ProcessEnv): Settings {
  const source = new SettingSource(flags, env);
  const settings: Settings = {
    ...readStoreSettings(source),
    host: source.get('host', anyText),
    port: source.get('port', wholeNumber(0, 65535)),
    roles: source.optional('role', roleList) ?? ROLES,
    consistency: source.get('consistency', choice(CONSISTENCIES)),
    maxStaleMs: source.get('max-stale', wholeNumber(0, 1e9)) * 1000,
    rateLimit: source.get('rate-limit', wholeNumber(0, 1e9)),
    orgCapacityMib: source.get('org-capacity', wholeNumber(1, 1e6)),
    tier: source.optional('tier', choice(TIERS)),
    reserved: new ReservedSlugs(source.get('reserved-commands', listOf(slug)), source.get('builtins', listOf(slug))),
    llm: readModelServer(source),
    recognizer: readRecognizer(source),
    oidc: readOidcSettings(source),
    callLog: source.optional('call-log', parseCallLog),
    logLevel: source.get('log-level', choice(LOG_LEVELS)),
    adminKey: source.secret('admin-key', adminKey),
    operatorKey: source.secret('operator-key', bearerKey),
    sealKey: source.secret('seal-key', (text) => (parseSealKeys(text), text)),
  };
  checkTogether(settings);
  return settings;
}

function readModelServer(source: SettingSource): ModelServer | undefined {
  const url = source.optional('llm-url', baseUrl);
  const key = source.secret('llm-key', bearerKey);
  const timeoutMs = source.get('llm-timeout', wholeNumber(1, 86_400)) * 1000;
  return url === undefined ? undefined : { url, key, timeoutMs };
}

function readRecognizer(source: SettingSource): RecognizerService | undefined {
  const url = source.optional('recognizer-url', baseUrl);
  const language = source.get('recognizer-language', anyText);
  const timeoutMs = source.get('recognizer-timeout', wholeNumber(1, 300)) * 1000;
  // The route's own URL is as good as the base URL.
  return url === undefined ? undefined : { url: url.replace(/\/analyze\/?(?=\?|$)/, '/'), language, timeoutMs };
}

/** An outside service's URL, with any path and query. Errors never quote it, since it may hold a key. */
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
    throw new Error(`${describe('role')}: the embedded log needs all three roles in one process. Add --kafka.`);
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
