import type * as api from '#api';
import type { Listing } from '../listing.js';
import type { ListOptions, OrderedListOptions, RequestOptions } from '../options.js';
import { Area } from '../transport.js';

/** Everything that happened in the org, for its admins. */
export class Events extends Area {
  list(options?: api.EventFilter & OrderedListOptions): Listing<api.AuditEvent> {
    return this.transport.list('GET /api/events', {}, options);
  }

  /**
   * The events after `after` (by default, all), then each new one, with no gap and no repeat
   * however often the connection breaks. The signal ends it quietly; a refusal, as when the key is
   * revoked, throws.
   */
  follow({ signal, ...filter }: api.EventFilter & RequestOptions = {}): AsyncGenerator<api.AuditEvent, void> {
    return this.transport.stream('GET /api/events', { query: filter }, { signal });
  }
}

interface Position {
  /** The `cursor` of an earlier item or page. One from another journal is refused with `resync`. */
  after?: string;
}

/** The changes to the skills that the caller can see, oldest first. */
export class Feed extends Area {
  list(options?: Position & ListOptions): Listing<api.FeedItem> {
    return this.transport.list('GET /api/feed', {}, options) as Listing<api.FeedItem>;
  }

  /** One page, with the `cursor` to go on from later. It may be empty and still have a `next`. */
  page({ after, pageSize, signal }: Position & Omit<ListOptions, 'cursor'> = {}): Promise<api.Feed> {
    const query = { after, limit: pageSize };
    return this.transport.read('GET /api/feed', { query }, { signal }) as Promise<api.Feed>;
  }

  /** Streams the changes, in the way that `events.follow` streams events. */
  follow({ after, signal }: Position & RequestOptions = {}): AsyncGenerator<api.FeedItem, void> {
    return this.transport.stream('GET /api/feed', { query: { after } }, { signal });
  }
}

/** What an admin needs to prove the org's history elsewhere. */
export class Audit extends Area {
  head(options?: RequestOptions): Promise<api.AuditHead> {
    return this.transport.read('GET /api/audit/head', {}, options);
  }

  /**
   * Downloads the org's accepted records, byte for byte, as fast as they are taken. `timeoutMs`
   * bounds each wait, not the whole. A download that breaks off throws, and is not retried.
   */
  export(options?: RequestOptions): AsyncIterable<Uint8Array> {
    return this.transport.download('GET /api/audit/export', {}, 'application/jsonl', options);
  }
}
