import type { NewSubscription, Subscription } from '#api';
import type { Listing } from '../listing.js';
import type { ListOptions, WriteOptions } from '../options.js';
import { Area } from './area.js';

/** Following other registries. All but `listOwn` is for the operator's key. */
export class Subscriptions extends Area {
  /** Again for the same URL and publisher's org, it replaces the key and the slugs. Skills arrive after it returns. */
  create(org: string, subscription: NewSubscription, options?: WriteOptions): Promise<Subscription> {
    return this.transport.write({ method: 'POST', path: ['orgs', org, 'subscriptions'], body: subscription }, options);
  }

  list(org: string, options?: ListOptions): Listing<Subscription> {
    return this.transport.list(['orgs', org, 'subscriptions'], options);
  }

  /** For an admin: those of their own org. */
  listOwn(options?: ListOptions): Listing<Subscription> {
    return this.transport.list(['subscriptions'], options);
  }

  /** Deletes the skills that it brought, too. Forks stay. */
  remove(org: string, id: string, options?: WriteOptions): Promise<void> {
    return this.transport.write({ method: 'DELETE', path: ['orgs', org, 'subscriptions', id] }, options);
  }
}
