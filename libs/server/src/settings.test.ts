import { Command } from 'commander';
import { expect, test } from 'vitest';
import { addFlags, SERVE_FLAGS } from './config/flags.js';
import { readSettings, urlUnder } from './settings.js';

const KEY = 'k'.repeat(32);
const SECRETS = { SKILLOG_OPERATOR_KEY: KEY, SKILLOG_SEAL_KEY: Buffer.alloc(32).toString('base64') };

/** Reading settings opens no connection. */
function read(line: string, env = {}) {
  const command = new Command();
  const flags = addFlags(command, SERVE_FLAGS);
  command.parse(line.split(' ').filter(Boolean), { from: 'user' });
  return readSettings(flags, env);
}

test('the defaults are those of a laptop', () => {
  expect(read('')).toMatchObject({
    ...{ host: '127.0.0.1', port: 7400, dataDir: '.skillog', kafka: undefined, tier: undefined },
    ...{ roles: ['registry', 'projector', 'invocation'], consistency: 'strict', maxStaleMs: 300_000, rateLimit: 6000 },
  });
});

test('a flag wins over its variable, and an empty variable is unset', () => {
  const env = { SKILLOG_PORT: '1', SKILLOG_MAX_STALE: '2\r', SKILLOG_TIER: 'Enterprise', SKILLOG_RATE_LIMIT: '' };
  expect(read('--port 3', env)).toMatchObject({ port: 3, maxStaleMs: 2000, tier: 'enterprise', rateLimit: 6000 });
});

test('roles repeat, and each needs only the secrets that it uses', () => {
  expect(read('--kafka a:1,b:2 --role registry --role invocation', SECRETS)).toMatchObject({
    roles: ['registry', 'invocation'],
    kafka: { brokers: ['a:1', 'b:2'], topicPrefix: 'skillog' },
  });
  expect(read('--kafka a:1', { SKILLOG_ROLE: 'projector' }).roles).toEqual(['projector']);
});

test.each([
  ['--port 65536', {}, '--port'],
  ['', { SKILLOG_PORT: 'http' }, 'SKILLOG_PORT'],
  ['--max-stale 5m', {}, '--max-stale'],
  ['--consistency weak', {}, '--consistency'],
  ['--tier gold', {}, '--tier'],
  ['--builtins a_b', {}, '--builtins'],
  ['--topic-prefix a/b', {}, '--topic-prefix'],
  ['--role registry', {}, '--kafka'],
  ['--kafka a:1 --role writer', SECRETS, '--role'],
  ['--kafka a:1 --role ,', SECRETS, '--role'],
  ['--kafka a:port', SECRETS, '--kafka'],
  ['--kafka a:1', {}, 'SKILLOG_OPERATOR_KEY and SKILLOG_SEAL_KEY'],
  ['--kafka a:1 --kafka-sasl plain', SECRETS, 'SKILLOG_KAFKA_PASSWORD'],
  ['--kafka a:1 --kafka-sasl oauthbearer', SECRETS, '--kafka-oauth-url'],
  ['--kafka a:1 --kafka-sasl oauthbearer --kafka-oauth-url https://a --kafka-username a', SECRETS, 'KAFKA_PASSWORD'],
  ['--kafka a:1 --kafka-sasl oauthbearer --kafka-oauth-token-file package.json --kafka-username a', SECRETS, 'alone'],
  ['--kafka a:1 --kafka-sasl oauthbearer --kafka-oauth-token-file no-such-file', SECRETS, 'ENOENT'],
  ['--kafka a:1 --kafka-sasl oauthbearer --kafka-oauth-url https://a:b@c', SECRETS, 'no user or password'],
  ['--kafka a:1 --kafka-sasl oauthbearer --kafka-oauth-extension auth=x', SECRETS, '--kafka-oauth-extension'],
  ['--kafka a:1 --kafka-oauth-scope kafka', SECRETS, 'go together'],
  ['--kafka a:1 --kafka-ca no-such-file', SECRETS, '--kafka-ca'],
  ['', { SKILLOG_ADMIN_KEY: KEY.slice(1) }, 'SKILLOG_ADMIN_KEY'],
  ['', { SKILLOG_ADMIN_KEY: `skl_acme_${'0'.repeat(48)}` }, 'SKILLOG_ADMIN_KEY'],
  ['', { ...SECRETS, SKILLOG_ADMIN_KEY: KEY }, 'must differ'],
  ['', { SKILLOG_OPERATOR_KEY: 'é'.repeat(32) }, 'SKILLOG_OPERATOR_KEY'],
])('a bad setting is named: %s (%#)', (line, env, name) => {
  expect(() => read(line, env)).toThrow(name);
});

test.each([
  ['http://127.0.0.1:8080', 'http://127.0.0.1:8080/models'],
  ['http://[::1]:8080/v1', 'http://[::1]:8080/v1/models'],
  ['https://example.com/v1beta/openai/', 'https://example.com/v1beta/openai/models'],
  ['https://example.com/ai//?api-version=2024-10-21', 'https://example.com/ai/models?api-version=2024-10-21'],
  ['https://example.com/a%2Fb?key=a%2Bb+c/==&flag', 'https://example.com/a%2Fb/models?key=a%2Bb+c/==&flag'],
  ['https://example.com//other.example', 'https://example.com//other.example/models'],
])('a route under %s', (base, expected) => {
  expect(urlUnder(base, 'models').href).toBe(expected);
});
