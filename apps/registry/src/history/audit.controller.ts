import type { Readable } from 'node:stream';
import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { AuditEvent, AuditHead, Page, refusalOf } from '#api';
import { Answers, AnswersOrStreams, AnswersText, Heeds, kinds, limitOf, Optional } from '#http';
import { Admitted, Reads } from '../access/access.guard.js';
import type { MemberVisit } from '../access/visit.js';
import { Replica } from '../journal/replica.js';
import { STREAM_PAGE_BYTES, takePage, viewEvent } from './event-page.js';
import { OrderedQuery } from './ordered-query.js';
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
  @Heeds('Last-Event-ID')
  @AnswersOrStreams(Page(AuditEvent), "List the org's events; with Accept: text/event-stream, follow them live")
  events(@Admitted() visit: MemberVisit, @Query() query: EventQuery): Page<AuditEvent> | Readable {
    if (wantsStream(visit)) return this.follow(visit, query);
    const { skillId, actor, type } = query;
    const [after, limit, newestFirst] = [Number(query.after ?? 0), limitOf(query), query.order === 'desc'];
    const cursor = query.cursor === undefined ? undefined : Number(query.cursor);
    const range = newestFirst ? { after, before: cursor } : { after: Math.max(after, cursor ?? 0) };
    const found = visit.past.search({ ...range, newestFirst, limit: limit + 1, skillId, actor, type });
    const { taken, hasMore } = takePage(found, limit);
    return { items: taken.map((past) => viewEvent(past)), next: hasMore ? String(taken.at(-1)?.event.seq) : null };
  }

  @Get('audit/head')
  @Reads('admin')
  @Answers(200, AuditHead, "The org's latest commit. Kept elsewhere, its hash proves all history up to it")
  head(@Admitted() { org }: MemberVisit): AuditHead {
    const { n, hash, seq } = this.replica.fold.org(org.id).chain.head;
    return { n, hash: hash ?? '', seq };
  }

  @Get('audit/export')
  @Reads('admin')
  @AnswersText('application/jsonl', "The org's accepted records, byte for byte, without erased lines")
  export(@Admitted() visit: MemberVisit): Readable {
    return this.streams.download(visit, 'application/jsonl', exportChunks(visit));
  }

  private follow(visit: MemberVisit, { after: start, cursor, order, skillId, actor, type }: EventQuery): Readable {
    const position = lastEventId(visit) ?? cursor ?? start ?? '0';
    if (!/^\d{1,15}$/.test(position))
      throw refusalOf('invalid_request', [{ path: 'Last-Event-ID', message: 'must be a seq' }]);
    if (order === 'desc') throw refusalOf('invalid_request', [{ path: 'order', message: 'must be asc in a stream' }]);
    let after = Number(position);
    return this.streams.events(visit, () => {
      const found = visit.past.search({ after, limit: STREAM_PAGE + 1, skillId, actor, type });
      const { taken, hasMore } = takePage(found, STREAM_PAGE, STREAM_PAGE_BYTES);
      after = hasMore ? (taken.at(-1)?.event.seq ?? after) : Math.max(after, visit.org.seq);
      return { messages: taken.map((past) => ({ id: String(past.event.seq), data: viewEvent(past) })), hasMore };
    });
  }
}

/** It runs to the head as it is at the end, not the start, so that it holds the erasure of every line that it left out. */
function* exportChunks(visit: MemberVisit): Generator<string> {
  for (let seq = 0; seq < visit.org.seq;) {
    const chunk = visit.past.exportAfter(seq, EXPORT_CHUNK_CHARACTERS);
    seq = chunk.seq;
    yield chunk.text;
  }
}
