import type { FeedItem, Feed as FeedPage } from '#api';
import type { Listing } from '../listing.js';
import type { ListOptions, RequestOptions } from '../options.js';
import { Area } from './area.js';

interface Position {
  /** The `cursor` of an earlier item or page. One from another journal is refused with `resync`. */
  after?: string;
}

/** The changes to the skills that the caller can see, oldest first. */
export class Feed extends Area {
  list(options?: Position & ListOptions): Listing<FeedItem> {
    return this.transport.list(['feed'], options);
  }

  /** One page, with the `cursor` to go on from later. It may be empty and still have a `next`. */
  page({ after, pageSize, signal }: Position & Omit<ListOptions, 'cursor'> = {}): Promise<FeedPage> {
    return this.transport.read({ method: 'GET', path: ['feed'], query: { after, limit: pageSize } }, { signal });
  }

  /** As `events.follow`. */
  follow({ after, signal }: Position & RequestOptions = {}): AsyncGenerator<FeedItem, void> {
    return this.transport.follow(['feed'], { after }, { signal });
  }
}
