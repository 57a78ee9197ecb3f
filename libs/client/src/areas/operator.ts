import type * as api from '#api';
import type { Listing } from '../listing.js';
import type { ListOptions, WriteOptions } from '../options.js';
import { Area } from '../transport.js';

/** For the operator's key. */
export class Orgs extends Area {
  /** `admin` is the user id of the org's first admin. A new org has no workspace. */
  create(org: api.NewOrg, options?: WriteOptions): Promise<api.CreatedOrg> {
    return this.transport.write('POST /api/orgs', { body: org }, options);
  }

  list(options?: ListOptions): Listing<api.Org> {
    return this.transport.list('GET /api/orgs', {}, options);
  }

  update(id: string, patch: api.OrgPatch, options?: WriteOptions): Promise<api.Org> {
    return this.transport.write('PATCH /api/orgs/:id', { id, body: patch }, options);
  }

  /** The way back into an org whose admins have lost their keys. */
  createAdminKey(id: string, admin: api.NewAdminKey, options?: WriteOptions): Promise<api.IssuedKey> {
    return this.transport.write('POST /api/orgs/:id/admin-keys', { id, body: admin }, options);
  }
}

/** Following other registries. All but `listOwn` is for the operator's key. */
export class Subscriptions extends Area {
  /**
   * Again for the same URL and publisher's org, it replaces the key and the slugs. Skills arrive
   * after it returns.
   */
  create(org: string, subscription: api.NewSubscription, options?: WriteOptions): Promise<api.Subscription> {
    return this.transport.write('POST /api/orgs/:id/subscriptions', { id: org, body: subscription }, options);
  }

  list(org: string, options?: ListOptions): Listing<api.Subscription> {
    return this.transport.list('GET /api/orgs/:id/subscriptions', { id: org }, options);
  }

  /** For an admin: those of their own org. */
  listOwn(options?: ListOptions): Listing<api.Subscription> {
    return this.transport.list('GET /api/subscriptions', {}, options);
  }

  /** Deletes the skills that it brought, too. Forks stay. */
  remove(org: string, id: string, options?: WriteOptions): Promise<void> {
    return this.transport.write(
      'DELETE /api/orgs/:id/subscriptions/:subscriptionId',
      { id: org, subscriptionId: id },
      options,
    );
  }
}
