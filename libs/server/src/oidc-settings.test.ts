import { expect, test } from 'vitest';
import { readOidcSettings } from './oidc-settings.js';
import { SettingSource } from './config/setting-source.js';

const TWO_ISSUERS = { 'oidc-issuer': 'acme=https://a.test,https://b.test' };
const read = (flags: object) => readOidcSettings(new SettingSource({ ...TWO_ISSUERS, ...flags }, {}));

test.each([
  ['both', [['both'], ['both']]],
  ['acme=a,https://b.test=b', [['a'], ['b']]],
  ['rest,https://a.test=web,acme=cli', [['web', 'cli'], ['rest']]],
  ['api://x?y=z', [['api://x?y=z'], ['api://x?y=z']]],
])('--oidc-audience %s gives the issuers %j', (given, audiences) => {
  expect(read({ 'oidc-audience': given })?.issuers.map((issuer) => issuer.audiences)).toEqual(audiences);
});

test.each([
  [{}, /--oidc-audience.*go together/],
  [{ 'oidc-audience': 'acme=a' }, /give one for https:\/\/b.test/],
  [{ 'oidc-audience': 'x,acme=' }, /give one for https:\/\/a.test/],
  [{ 'oidc-audience': 'a,b' }, /which issuer/],
  [{ 'oidc-audience': 'x', 'oidc-require': 'hd' }, /CLAIM=VALUE/],
  [{ 'oidc-audience': 'x', 'oidc-require': 'hd=' }, /CLAIM=VALUE/],
])('%j is refused', (flags, message) => {
  expect(() => read(flags)).toThrow(message);
});
