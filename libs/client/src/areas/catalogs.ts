import type * as api from '#api';
import type { Listing } from '../listing.js';
import type { ListOptions, WriteOptions } from '../options.js';
import { Area } from '../transport.js';

/** For admins. Whoever has a catalog's address can install its workspace's skills, without a key. */
export class Catalogs extends Area {
  /**
   * The answer's `url` is never shown again. It starts with this client's own URL, because a proxy may
   * have hidden the scheme, the host or a path from the server.
   */
  async create(catalog: api.NewCatalog, options?: WriteOptions): Promise<api.CreatedCatalog> {
    const created = await this.transport.write('POST /api/catalogs', { body: catalog }, options);
    return { ...created, url: created.url && this.transport.url + new URL(created.url).pathname };
  }

  list(options?: ListOptions): Listing<api.Catalog> {
    return this.transport.list('GET /api/catalogs', {}, options);
  }

  delete(id: string, options?: WriteOptions): Promise<void> {
    return this.transport.write('DELETE /api/catalogs/:id', { id }, options);
  }
}
