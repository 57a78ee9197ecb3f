import type { Readable } from 'node:stream';
import { Controller, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type AuditEvent, type AuditHead, type EventQuery, invalidRequest, type Page } from '#api';
import { viewEvent } from '#domain';
import { AcceptsHeader, limitOf, Route, takePage } from '#http';
import { Authorized, Reads } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';
import type { PastEvent } from '../history/history.js';
import { Replica } from '../journal/replica.js';
import { bodyLength, lastEventId, STREAM_PAGE_BYTES, Streams, wantsStream } from './streams.js';

const EXPORT_CHUNK_CHARACTERS = 256 * 1024;
const STREAM_PAGE = 100;

@ApiTags('history')
@Controller()
export class AuditController {
  constructor(
    private readonly replica: Replica,
    private readonly streams: Streams,
  ) {}

  @Route('GET /api/events')
  @Reads('auditor')
  @AcceptsHeader('Last-Event-ID')
  events(@Authorized() ctx: MemberContext, @Query() query: EventQuery): Page<AuditEvent> | Readable {
    if (wantsStream(ctx)) return this.stream(ctx, query);
    const { after = 0, cursor, skillId, q, actor, type } = query;
    const [limit, newestFirst] = [limitOf(query), query.order === 'desc'];
    const range = newestFirst ? { after, before: cursor } : { after: Math.max(after, cursor ?? 0) };
    const found = ctx.past.search({ ...range, newestFirst, limit: limit + 1, skillId, q, actor, type });
    const { taken, hasMore } = takePage(found, { limit, bytesOf: bodyLength });
    return {
      items: taken.map((past) => viewWithSubject(ctx, past)),
      next: hasMore ? String(taken.at(-1)?.event.seq) : null,
    };
  }

  @Route('GET /api/audit/head')
  @Reads('auditor')
  head(@Authorized() { org }: MemberContext): AuditHead {
    const { n, hash, seq } = this.replica.fold.org(org.id).chain.head;
    return { n, hash: hash ?? '', seq };
  }

  @Route('GET /api/audit/export')
  @Reads('auditor')
  export(@Authorized() ctx: MemberContext): Readable {
    return this.streams.download(ctx, 'application/jsonl', exportChunks(ctx));
  }

  private stream(ctx: MemberContext, { after: start, cursor, order, skillId, q, actor, type }: EventQuery): Readable {
    const position = lastEventId(ctx) ?? String(cursor ?? start ?? 0);
    if (!/^\d{1,15}$/.test(position)) throw invalidRequest('Last-Event-ID', 'must be a seq');
    if (order === 'desc') throw invalidRequest('order', 'must be asc in a stream');
    let after = Number(position);
    const bounds = { limit: STREAM_PAGE, bytesOf: bodyLength, maxBytes: STREAM_PAGE_BYTES };
    return this.streams.events(ctx, () => {
      const found = ctx.past.search({ after, limit: STREAM_PAGE + 1, skillId, q, actor, type });
      const { taken, hasMore } = takePage(found, bounds);
      after = hasMore ? (taken.at(-1)?.event.seq ?? after) : Math.max(after, ctx.org.seq);
      return {
        messages: taken.map((past) => ({ id: String(past.event.seq), data: viewWithSubject(ctx, past) })),
        hasMore,
      };
    });
  }
}

function viewWithSubject({ past }: MemberContext, { event, bodyLine }: PastEvent): AuditEvent {
  return { ...viewEvent(event, bodyLine), about: past.about(event) };
}

/**
 * An export also takes in the commits that are written while it runs. Otherwise it could lack a
 * body that was erased meanwhile, without holding the event that excuses the gap.
 */
function* exportChunks(ctx: MemberContext): Generator<string> {
  for (let seq = 0; seq < ctx.org.seq;) {
    const chunk = ctx.past.exportAfter(seq, EXPORT_CHUNK_CHARACTERS);
    seq = chunk.seq;
    yield chunk.text;
  }
}
