import type { AuditHead } from '#api';
import type { RequestOptions } from '../options.js';
import { Area } from './area.js';

/** What an admin needs to prove the org's history elsewhere. */
export class Audit extends Area {
  head(options?: RequestOptions): Promise<AuditHead> {
    return this.transport.read({ method: 'GET', path: ['audit', 'head'] }, options);
  }

  /**
   * The org's accepted records, byte for byte, fetched as fast as they are taken. `timeoutMs` bounds each wait for
   * more, not the whole. A download that breaks off throws, and is not tried again.
   */
  export(options?: RequestOptions): AsyncIterable<Uint8Array> {
    return this.transport.download(['audit', 'export'], 'application/jsonl', options);
  }
}
