import { Controller, Get, Param, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Page, Tool, TOOL_FORMATS, type ToolFormat } from '#api';
import { toolsOf } from '#contract';
import { Answers, Heeds, kinds, limitOf, NeedsKey, Optional, pageOf, PageQuery } from '#http';
import { Calls } from '../calls/calls.js';
import { listBounds } from '../calls/list-bounds.js';
import { Entrance } from '../entrance.js';
import { offerOf } from './offers.js';

class ToolsQuery extends PageQuery {
  @Optional(kinds.choice(TOOL_FORMATS), 'Default anthropic')
  format?: ToolFormat;
}

@ApiTags('invocation')
@NeedsKey()
@Heeds('On-Behalf-Of', 'Skillog-Min-Seq')
@Controller('api/workspaces/:ws/tools')
export class ToolsController {
  constructor(
    private readonly entrance: Entrance,
    private readonly calls: Calls,
  ) {}

  @Get()
  @Answers(200, Page(Tool), 'What the caller can call here, as tool definitions; all of it, unless a limit is given')
  tools(
    @Param('ws') ws: string,
    @Query() query: ToolsQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Page<Tool>> {
    return this.entrance.enter(reply, (visit) => {
      const skills = this.calls.callableBy(visit, ws).all();
      const { items, next } = pageOf(skills, query, ({ slug }) => slug, listBounds(limitOf(query, Infinity)));
      const offers = items.map((skill) => offerOf(visit.org, skill));
      return { items: toolsOf(offers, query.format ?? 'anthropic'), next };
    });
  }
}
