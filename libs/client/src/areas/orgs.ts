import type { CreatedOrg, IssuedKey, Org, Tier } from '#api';
import type { Listing } from '../listing.js';
import type { ListOptions, WriteOptions } from '../options.js';
import { Area } from './area.js';

/** For the operator's key. */
export class Orgs extends Area {
  /** `admin` is the user id of the org's first admin. A new org has no workspace. */
  create(org: { id: string; admin: string; tier?: Tier }, options?: WriteOptions): Promise<CreatedOrg> {
    return this.transport.write({ method: 'POST', path: ['orgs'], body: org }, options);
  }

  list(options?: ListOptions): Listing<Org> {
    return this.transport.list(['orgs'], options);
  }

  update(id: string, patch: { tier: Tier }, options?: WriteOptions): Promise<Org> {
    return this.transport.write({ method: 'PATCH', path: ['orgs', id], body: patch }, options);
  }

  /** The way back into an org whose admins have lost their keys. */
  createAdminKey(id: string, admin: { userId: string }, options?: WriteOptions): Promise<IssuedKey> {
    return this.transport.write({ method: 'POST', path: ['orgs', id, 'admin-keys'], body: admin }, options);
  }
}
