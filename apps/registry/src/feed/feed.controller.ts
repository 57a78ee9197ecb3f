import type { Readable } from 'node:stream';
import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Type } from '@sinclair/typebox';
import { Feed, PublishedFeed, refusalOf } from '#api';
import { AnswersOrStreams, AcceptsHeader, kinds, limitOf, Optional, PageQuery } from '#http';
import { Journal } from '#log';
import { Authorized, Reads } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';
import { STREAM_PAGE_BYTES } from '../audit/event-page.js';
import { FeedReader } from './feed.js';
import { lastEventId, Streams, wantsStream } from '../audit/streams.js';

const MAX_WAIT_SECONDS = 30;

class FeedQuery extends PageQuery {
  @Optional(kinds.text, 'The `cursor` of an earlier page or item')
  after?: string;

  @Optional(kinds.choice(['changes', 'published']), 'published is what a following registry reads')
  view?: string;

  @Optional(kinds.digits(0, MAX_WAIT_SECONDS), 'Seconds to wait for a change, if there is none yet')
  wait?: string;
}

@ApiTags('history')
@Controller('api/feed')
export class FeedController {
  constructor(
    private readonly journal: Journal,
    private readonly streams: Streams,
  ) {}

  @Get()
  @Reads('author')
  @AcceptsHeader('Last-Event-ID')
  @AnswersOrStreams(
    Type.Union([Feed, PublishedFeed]),
    'Changes to the skills that the caller can see; also as a stream',
  )
  async feed(@Authorized() ctx: MemberContext, @Query() query: FeedQuery): Promise<Feed | PublishedFeed | Readable> {
    const reader = new FeedReader(ctx, this.journal.id, lastEventId(ctx) ?? query.cursor ?? query.after);
    const limit = limitOf(query);
    const isPublished = query.view === 'published';
    if (!wantsStream(ctx)) {
      const read = () => (isPublished ? reader.publications(limit) : reader.changes(limit));
      const waitMs = Number(query.wait ?? 0) * 1000;
      return this.streams.poll(ctx, waitMs, read, ({ items, next }) => items.length > 0 || next !== null);
    }
    if (isPublished)
      throw refusalOf('invalid_request', [{ path: 'view', message: 'published has no stream; use wait' }]);
    return this.streams.events(ctx, () => {
      const { items, next } = reader.changes(limit, STREAM_PAGE_BYTES);
      return { messages: items.map((item) => ({ id: item.cursor, data: item })), hasMore: next !== null };
    });
  }
}
