import type { IssuedKey, Key, NewKey } from '#api';
import type { Listing } from '../listing.js';
import type { ListOptions, WriteOptions } from '../options.js';
import { Area } from './area.js';

export class Keys extends Area {
  /** `key` is null if the first answer was lost and a retry got this one: revoke that key and create another. */
  create(key: NewKey = {}, options?: WriteOptions): Promise<IssuedKey> {
    return this.transport.write({ method: 'POST', path: ['keys'], body: key }, options);
  }

  list(options?: ListOptions): Listing<Key> {
    return this.transport.list(['keys'], options);
  }

  revoke(id: string, options?: WriteOptions): Promise<void> {
    return this.transport.write({ method: 'DELETE', path: ['keys', id] }, options);
  }
}
