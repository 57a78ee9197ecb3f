import type { AuditEvent, EventFilter } from '#api';
import type { Listing } from '../listing.js';
import type { OrderedListOptions, RequestOptions } from '../options.js';
import { Area } from './area.js';

/** Everything that happened in the org, for its admins. */
export class Events extends Area {
  list(options?: EventFilter & OrderedListOptions): Listing<AuditEvent> {
    return this.transport.list(['events'], options);
  }

  /**
   * The events after `after` (by default, all), then each new one, with no gap and no repeat however often the
   * connection breaks. The signal ends it quietly; a refusal, as when the key is revoked, throws.
   */
  follow({ signal, ...filter }: EventFilter & RequestOptions = {}): AsyncGenerator<AuditEvent, void> {
    return this.transport.follow(['events'], filter, { signal });
  }
}
