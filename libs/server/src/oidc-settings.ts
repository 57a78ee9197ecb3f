import { isSlug } from '#api';
import type { Issuer, OidcSettings } from '#auth';
import { anyText, describe, listOf, type SettingSource } from './config/setting-source.js';

type NamedIssuer = Pick<Issuer, 'org' | 'url'>;

export function readOidcSettings(source: SettingSource): OidcSettings | undefined {
  const issuers = source.optional('oidc-issuer', listOf(issuerOf)) ?? [];
  const audiences = source.optional('oidc-audience', listOf(anyText)) ?? [];
  const clientIds = source.optional('oidc-client-id', listOf(anyText)) ?? [];
  const requirements = source.optional('oidc-require', listOf(requirementOf)) ?? [];
  const jwksUrl = source.optional('oidc-jwks-url', webAddress);
  if ([issuers, audiences, clientIds, requirements].flat().length === 0 && jwksUrl === undefined) return undefined;
  if (issuers.length === 0 || audiences.length === 0) {
    throw new Error(`${describe('oidc-issuer')} and ${describe('oidc-audience')} go together.`);
  }
  if (new Set(issuers.map(({ url }) => url)).size < issuers.length) {
    throw new Error(`${describe('oidc-issuer')}: name each issuer once. For several orgs, let a claim name the org.`);
  }
  if (jwksUrl !== undefined && issuers.length > 1)
    throw new Error(`${describe('oidc-jwks-url')} is for a single issuer.`);

  const required = new Map<string, string[]>();
  for (const { claim, value } of requirements) required.set(claim, [...(required.get(claim) ?? []), value]);
  const claim = (name: 'org' | 'user' | 'roles' | 'groups') => source.get(`oidc-${name}-claim`, anyText);
  return {
    issuers: issuers.map((issuer) => ({
      ...issuer,
      audiences: audiencesOf(issuer, issuers, audiences),
      clientId: clientIdOf(issuer, issuers, clientIds),
    })),
    scope: source.get('oidc-scope', (text) =>
      text
        .split(/[\s,]+/)
        .filter(Boolean)
        .join(' '),
    ),
    jwksUrl,
    required,
    orgClaim: claim('org'),
    userClaim: claim('user'),
    rolesClaim: claim('roles'),
    groupsClaim: claim('groups'),
  };
}

/**
 * Sorts a flag's entries for one issuer. An entry such as `acme=skillog` is the issuer's `own` if it has
 * that org or URL. An entry that names no issuer is `common`, and serves those that have none of their own.
 */
function entriesFor(issuer: NamedIssuer, issuers: NamedIssuer[], entries: string[]) {
  const valueFor = ({ org, url }: NamedIssuer, entry: string) => {
    const name = [org, url].find((each) => each !== undefined && entry.startsWith(`${each}=`));
    return name && entry.slice(name.length + 1);
  };
  const common = entries.filter((entry) => issuers.every((each) => valueFor(each, entry) === undefined));
  const own = entries.flatMap((entry) => valueFor(issuer, entry) ?? []);
  return { common, values: own.length > 0 ? own : common };
}

function audiencesOf(issuer: NamedIssuer, issuers: NamedIssuer[], entries: string[]): string[] {
  const { common, values } = entriesFor(issuer, issuers, entries);
  const refuse = (fault: string) => new Error(`${describe('oidc-audience')}: ${fault}, as in ORG=AUD or URL=AUD.`);
  if (common.length > 1 && issuers.length > 1) throw refuse('say which issuer each audience is for');
  if (values.length === 0 || values.includes('')) throw refuse(`give one for ${issuer.url}`);
  return values;
}

function clientIdOf(issuer: NamedIssuer, issuers: NamedIssuer[], entries: string[]): string | undefined {
  const { values } = entriesFor(issuer, issuers, entries);
  if (values.length <= 1 && !values.includes('')) return values[0];
  throw new Error(`${describe('oidc-client-id')}: give one for ${issuer.url}, as in ID, ORG=ID or URL=ID.`);
}

function issuerOf(text: string): NamedIssuer {
  const [, org, url = text] = /^([^=:/]*)=(.*)$/.exec(text) ?? [];
  if (org !== undefined && !isSlug(org)) throw new Error(`"${org}" is not an org's id.`);
  return { org, url: webAddress(url) };
}

function requirementOf(text: string): { claim: string; value: string } {
  const [, claim, value] = /^([^=]*[^=\s])\s*=\s*(.+)$/.exec(text) ?? [];
  if (claim === undefined || value === undefined) throw new Error('must be CLAIM=VALUE, such as hd=example.com.');
  return { claim, value };
}

function webAddress(text: string): string {
  if (/^https?:$/.test(URL.parse(text)?.protocol ?? '')) return text;
  throw new Error('must be an https URL, such as https://login.example.com.');
}
