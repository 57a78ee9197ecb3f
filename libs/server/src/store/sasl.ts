import type { KafkaOptions } from '#log';
import { anyText, choice, describe, fileContents, listOf, type SettingSource } from '../config/setting-source.js';

const MECHANISMS = ['plain', 'scram-sha-256', 'scram-sha-512', 'oauthbearer'] as const;
const PASSWORD = 'SKILLOG_KAFKA_PASSWORD';

/** Reads how to log in to Kafka. A setting that the chosen mechanism would ignore is refused. */
export function readSasl(source: SettingSource): KafkaOptions['sasl'] {
  const mechanism = source.optional('kafka-sasl', choice(MECHANISMS));
  const username = source.optional('kafka-username', anyText);
  const password = source.secret('kafka-password', anyText);
  const url = source.optional('kafka-oauth-url', endpointUrl);
  const scope = source.optional('kafka-oauth-scope', anyText);
  const file = source.optional('kafka-oauth-token-file', (path) => (fileContents(path), path));
  const pairs = source.optional('kafka-oauth-extension', listOf(extension));

  if (mechanism === 'oauthbearer') {
    const login = { mechanism, extensions: Object.fromEntries(pairs ?? []) };
    if (file && !(url ?? username ?? password ?? scope)) return { ...login, source: { file } };
    if (!file && url && username && password)
      return { ...login, source: { url, id: username, secret: password, scope } };
    throw new Error(
      `SASL needs one source of tokens for oauthbearer: either ${describe('kafka-oauth-url')} with ` +
        `${describe('kafka-username')} and ${PASSWORD}, or ${describe('kafka-oauth-token-file')} alone.`,
    );
  }
  if (url ?? scope ?? file ?? pairs) {
    throw new Error(`The --kafka-oauth-… settings and ${describe('kafka-sasl')} oauthbearer go together.`);
  }
  if (mechanism && username && password) return { mechanism, username, password };
  if ((mechanism ?? username ?? password) === undefined) return undefined;
  throw new Error(`SASL needs ${describe('kafka-sasl')}, ${describe('kafka-username')} and ${PASSWORD}.`);
}

/** The error never quotes the URL, since it may hold a secret. */
function endpointUrl(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url.href;
  throw new Error('must be a URL such as https://login.example.com/oauth2/token, with no user or password in it.');
}

/** RFC 7628 allows only letters in a name, and keeps `auth` for the token. */
function extension(text: string): [string, string] {
  const [, name, value] = /^([A-Za-z]+)=([ -~]+)$/.exec(text) ?? [];
  if (name && value && name !== 'auth') return [name, value];
  throw new Error('must be a name of letters other than "auth", "=" and ASCII text, as in logicalCluster=lkc-123.');
}
