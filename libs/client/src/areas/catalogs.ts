import type * as api from '#api';
import type { Listing } from '../listing.js';
import type { ListOptions, WriteOptions } from '../options.js';
import { Area } from '../transport.js';

/** For admins. Whoever has a catalog's address can install its workspace's skills, without a key. */
export class Catalogs extends Area {
  /** The answer's `url` is never shown again. */
  create(catalog: api.NewCatalog, options?: WriteOptions): Promise<api.CreatedCatalog> {
    return this.transport.write('POST /api/catalogs', { body: catalog }, options);
  }

  list(options?: ListOptions): Listing<api.Catalog> {
    return this.transport.list('GET /api/catalogs', {}, options);
  }

  delete(id: string, options?: WriteOptions): Promise<void> {
    return this.transport.write('DELETE /api/catalogs/:id', { id }, options);
  }
}
