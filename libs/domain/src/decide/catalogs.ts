// A catalog is an address at which installers that send no key find a workspace's skills. The address
// ends in a token, which is the only credential.
import { randomBytes } from 'node:crypto';
import { type Catalog, invalidRequest, type NewCatalog, Refusal } from '#api';
import { type Caller, requireRunning, requireWorkspace } from '../access.js';
import { CallableSkills } from '../callable.js';
import type { NewEvent } from '../events.js';
import type { ReservedSlugs } from '../names.js';
import type { OrgState } from '../org-state.js';
import type { CatalogRow } from '../rows.js';
import type { CommandContext } from './command.js';
import type { KeyDigest } from './keys.js';

/** The bound keeps the rows small, and lets a token be found without an index. */
const MAX_CATALOGS = 1000;

const TOKEN_SECRET_BYTES = 24;
const TOKEN_PATTERN = /^skc_([a-z0-9-]{1,64})_[0-9a-f]{48}$/;

/** A token names its org, as a key does, so that a registry can catch up with that org before it checks the token. */
export const newCatalogToken = (org: string): string => `skc_${org}_${randomBytes(TOKEN_SECRET_BYTES).toString('hex')}`;

export const orgOfCatalogToken = (token: string): string | undefined => TOKEN_PATTERN.exec(token)?.[1];

export const viewCatalog = ({ hash, ...catalog }: CatalogRow): Catalog => catalog;

export function createCatalog({ org, caller }: CommandContext, { id, hash }: KeyDigest, asked: NewCatalog): NewEvent[] {
  const { workspaceId, name = '' } = asked;
  requireWorkspace(org, caller, workspaceId);
  if (org.all('catalogs').length >= MAX_CATALOGS) {
    throw invalidRequest('', `An org has at most ${MAX_CATALOGS} catalogs. End one first: skillog catalog delete ID`);
  }
  return [{ type: 'CatalogCreated', data: { catalogId: id, workspaceId, name, secret: { hash } } }];
}

export function removeCatalog({ org }: CommandContext, catalogId: string): NewEvent[] {
  if (org.get('catalogs', catalogId)) return [{ type: 'CatalogRemoved', data: { catalogId } }];
  throw new Refusal('not_found', 'There is no catalog with this id. See them all: skillog catalog list');
}

/** An address that is wrong or ended gets the same refusal, whether or not its org exists. */
export function noSuchCatalog(): Refusal {
  return new Refusal('not_found', 'There is no catalog at this address. Ask an admin for a new one.');
}

/** What a catalog serves: the skills that a viewer of its workspace can call, if they have no personal ones. */
export function skillsOfCatalog(org: OrgState, catalogId: string, reserved: ReservedSlugs): CallableSkills {
  const catalog = org.get('catalogs', catalogId);
  if (catalog === undefined) throw noSuchCatalog();
  requireRunning(org);
  // No user has the empty id, so this guest owns no skill.
  const key = { id: catalogId, userId: null, readOnly: true, guests: [catalog.workspaceId] };
  const viewer: Caller = { userId: '', role: 'guest', key };
  return new CallableSkills(org, viewer, catalog.workspaceId, reserved);
}
