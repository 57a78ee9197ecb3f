import type { Readable } from 'node:stream';
import { Controller, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Feed, type FeedQuery, invalidRequest, type PublishedFeed } from '#api';
import { AcceptsHeader, limitOf, Route } from '#http';
import { Journal } from '#log';
import { Authorized, Reads } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';
import { FeedReader } from './feed.js';
import { lastEventId, STREAM_PAGE_BYTES, Streams, wantsStream } from '../audit/streams.js';

@ApiTags('history')
@Controller()
export class FeedController {
  constructor(
    private readonly journal: Journal,
    private readonly streams: Streams,
  ) {}

  @Route('GET /api/feed')
  @Reads('author')
  @AcceptsHeader('Last-Event-ID')
  async feed(@Authorized() ctx: MemberContext, @Query() query: FeedQuery): Promise<Feed | PublishedFeed | Readable> {
    const isPublished = query.view === 'published';
    const reader = new FeedReader(ctx, this.journal.id, lastEventId(ctx) ?? query.cursor ?? query.after, isPublished);
    const limit = limitOf(query);
    if (!wantsStream(ctx)) {
      const read = () => (isPublished ? reader.publications(limit) : reader.changes(limit));
      const waitMs = (query.wait ?? 0) * 1000;
      return this.streams.poll(ctx, waitMs, read, ({ items, next }) => items.length > 0 || next !== null);
    }
    if (isPublished) throw invalidRequest('view', 'published has no stream; use wait');
    return this.streams.events(ctx, () => {
      const { items, next } = reader.changes(limit, STREAM_PAGE_BYTES);
      return { messages: items.map((item) => ({ id: item.cursor, data: item })), hasMore: next !== null };
    });
  }
}
