import { isSlug } from '#domain';
import type { Issuer, OidcSettings } from '#http';
import { anyText, describe, listOf, type SettingSource } from './setting-source.js';

export function readOidcSettings(source: SettingSource): OidcSettings | undefined {
  const issuers = source.optional('oidc-issuer', listOf(issuerOf)) ?? [];
  const audience = source.optional('oidc-audience', anyText);
  const jwksUrl = source.optional('oidc-jwks-url', webAddress);
  if (issuers.length === 0 && (audience ?? jwksUrl) === undefined) return undefined;
  if (issuers.length === 0 || audience === undefined) {
    throw new Error(`${describe('oidc-issuer')} and ${describe('oidc-audience')} go together.`);
  }
  if (new Set(issuers.map(({ url }) => url)).size < issuers.length) {
    throw new Error(`${describe('oidc-issuer')}: name each issuer once. For several orgs, let a claim name the org.`);
  }
  if (jwksUrl !== undefined && issuers.length > 1)
    throw new Error(`${describe('oidc-jwks-url')} is for a single issuer.`);
  const claim = (name: 'org' | 'user' | 'roles') => source.get(`oidc-${name}-claim`, anyText);
  return { issuers, audience, jwksUrl, orgClaim: claim('org'), userClaim: claim('user'), rolesClaim: claim('roles') };
}

function issuerOf(text: string): Issuer {
  const [, org, url = text] = /^([^=:/]*)=(.*)$/.exec(text) ?? [];
  if (org !== undefined && !isSlug(org)) throw new Error(`"${org}" is not an org's id.`);
  return { org, url: webAddress(url) };
}

function webAddress(text: string): string {
  if (/^https?:$/.test(URL.parse(text)?.protocol ?? '')) return text;
  throw new Error('must be an https URL, such as https://login.example.com.');
}
