import { Controller, Get, Param, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { ToolPage } from '#api';
import { Answers, AcceptsHeader, NeedsKey } from '#http';
import { Calls } from '../calls/calls.js';
import { CallAuthorizer } from '../access/call-authorizer.js';
import { toolPageOf, ToolsQuery } from './tool-page.js';

@ApiTags('invocation')
@NeedsKey()
@AcceptsHeader('On-Behalf-Of', 'Skillog-Min-Seq')
@Controller('api/workspaces/:ws/tools')
export class ToolsController {
  constructor(
    private readonly authorizer: CallAuthorizer,
    private readonly calls: Calls,
  ) {}

  @Get()
  @Answers(200, ToolPage, 'What the caller can call here, as tool definitions; all of it, unless a limit is given')
  tools(
    @Param('ws') ws: string,
    @Query() query: ToolsQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ToolPage> {
    return this.authorizer.authorize(reply, (ctx) => toolPageOf(ctx.org, this.calls.callableBy(ctx, ws), query));
  }
}
