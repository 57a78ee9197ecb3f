import type { Readable } from 'node:stream';
import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { AuditEvent, AuditHead, Page, refusalOf } from '#api';
import { viewEvent } from '#domain';
import { Answers, AnswersOrStreams, AnswersText, AcceptsHeader, kinds, limitOf, Optional } from '#http';
import { Authorized, Reads } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';
import { Replica } from '../journal/replica.js';
import { STREAM_PAGE_BYTES, takePage } from './event-page.js';
import { OrderedQuery } from '../history/ordered-query.js';
import { lastEventId, Streams, wantsStream } from './streams.js';

const EXPORT_CHUNK_CHARACTERS = 256 * 1024;
const STREAM_PAGE = 100;

class EventQuery extends OrderedQuery {
  @Optional(kinds.count, 'A `seq`: only later events')
  after?: string;

  @Optional(kinds.text)
  skillId?: string;

  @Optional(kinds.text)
  actor?: string;

  @Optional(kinds.text)
  type?: string;
}

@ApiTags('history')
@Controller('api')
export class AuditController {
  constructor(
    private readonly replica: Replica,
    private readonly streams: Streams,
  ) {}

  @Get('events')
  @Reads('admin')
  @AcceptsHeader('Last-Event-ID')
  @AnswersOrStreams(Page(AuditEvent), "List the org's events; with Accept: text/event-stream, follow them live")
  events(@Authorized() ctx: MemberContext, @Query() query: EventQuery): Page<AuditEvent> | Readable {
    if (wantsStream(ctx)) return this.follow(ctx, query);
    const { skillId, actor, type } = query;
    const [after, limit, newestFirst] = [Number(query.after ?? 0), limitOf(query), query.order === 'desc'];
    const cursor = query.cursor === undefined ? undefined : Number(query.cursor);
    const range = newestFirst ? { after, before: cursor } : { after: Math.max(after, cursor ?? 0) };
    const found = ctx.past.search({ ...range, newestFirst, limit: limit + 1, skillId, actor, type });
    const { taken, hasMore } = takePage(found, limit);
    return {
      items: taken.map(({ event, bodyLine }) => viewEvent(event, bodyLine)),
      next: hasMore ? String(taken.at(-1)?.event.seq) : null,
    };
  }

  @Get('audit/head')
  @Reads('admin')
  @Answers(200, AuditHead, "The org's latest commit. Kept elsewhere, its hash proves all history up to it")
  head(@Authorized() { org }: MemberContext): AuditHead {
    const { n, hash, seq } = this.replica.fold.org(org.id).chain.head;
    return { n, hash: hash ?? '', seq };
  }

  @Get('audit/export')
  @Reads('admin')
  @AnswersText('application/jsonl', "The org's accepted records, byte for byte, without erased lines")
  export(@Authorized() ctx: MemberContext): Readable {
    return this.streams.download(ctx, 'application/jsonl', exportChunks(ctx));
  }

  private follow(ctx: MemberContext, { after: start, cursor, order, skillId, actor, type }: EventQuery): Readable {
    const position = lastEventId(ctx) ?? cursor ?? start ?? '0';
    if (!/^\d{1,15}$/.test(position))
      throw refusalOf('invalid_request', [{ path: 'Last-Event-ID', message: 'must be a seq' }]);
    if (order === 'desc') throw refusalOf('invalid_request', [{ path: 'order', message: 'must be asc in a stream' }]);
    let after = Number(position);
    return this.streams.events(ctx, () => {
      const found = ctx.past.search({ after, limit: STREAM_PAGE + 1, skillId, actor, type });
      const { taken, hasMore } = takePage(found, STREAM_PAGE, STREAM_PAGE_BYTES);
      after = hasMore ? (taken.at(-1)?.event.seq ?? after) : Math.max(after, ctx.org.seq);
      return {
        messages: taken.map(({ event, bodyLine }) => ({ id: String(event.seq), data: viewEvent(event, bodyLine) })),
        hasMore,
      };
    });
  }
}

/** It runs to the head as it is at the end, not the start, so that it holds the erasure of every line that it left out. */
function* exportChunks(ctx: MemberContext): Generator<string> {
  for (let seq = 0; seq < ctx.org.seq;) {
    const chunk = ctx.past.exportAfter(seq, EXPORT_CHUNK_CHARACTERS);
    seq = chunk.seq;
    yield chunk.text;
  }
}
