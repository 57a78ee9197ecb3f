import { Controller, Get, Param, Post, Query, Req, Res } from '@nestjs/common';
import { ApiBody, ApiParam, ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Invocation, InvokeRequest, MaskedText, MaskRequest, Page, PaletteItem, Quota } from '#api';
import { quotaOf } from '#domain';
import { Answers, asSchema, AcceptsHeader, NeedsKey } from '#http';
import { bodyCheck } from '../body-check.js';
import { CallAuthorizer, type CallContext } from '../access/call-authorizer.js';
import { Calls } from './calls.js';
import { paletteOf, PaletteQuery } from './palette.js';

const invokeRequestOf = bodyCheck(InvokeRequest);
const maskRequestOf = bodyCheck(MaskRequest);

@ApiTags('invocation')
@NeedsKey()
@AcceptsHeader('On-Behalf-Of', 'Skillog-Min-Seq')
@Controller('api')
export class CallsController {
  constructor(
    private readonly authorizer: CallAuthorizer,
    private readonly calls: Calls,
  ) {}

  @Post('workspaces/:ws/invoke')
  @ApiParam({ name: 'ws', type: 'string' })
  @ApiBody({ schema: asSchema(InvokeRequest) })
  @Answers(200, Invocation, 'Mask a chat message and, if it calls a skill, compile and wrap the prompt')
  invoke(
    @Req() { params, body }: FastifyRequest<{ Params: { ws: string } }>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<string> {
    return this.answerJson(reply, (ctx) => this.calls.invoke(ctx, params.ws, invokeRequestOf(body)));
  }

  @Get('workspaces/:ws/palette')
  @Answers(200, Page(PaletteItem), 'List what the caller can call here; all of it, unless a limit is given')
  palette(
    @Param('ws') ws: string,
    @Query() query: PaletteQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Page<PaletteItem>> {
    return this.authorizer.authorize(reply, (ctx) => paletteOf(this.calls.callableBy(ctx, ws), query));
  }

  @Post('dlp/mask')
  @ApiBody({ schema: asSchema(MaskRequest) })
  @Answers(200, MaskedText, "Mask any text under the org's policy")
  mask(@Req() { body }: FastifyRequest, @Res({ passthrough: true }) reply: FastifyReply): Promise<string> {
    return this.answerJson(reply, (ctx) => this.calls.mask(ctx, maskRequestOf(body)));
  }

  @Get('quota')
  @Answers(200, Quota, "The org's use of its skill quota")
  quota(@Res({ passthrough: true }) reply: FastifyReply): Promise<Quota> {
    return this.authorizer.authorize(reply, ({ org }) => quotaOf(org));
  }

  private async answerJson(reply: FastifyReply, work: (ctx: CallContext) => Promise<string>): Promise<string> {
    const json = await this.authorizer.authorize(reply, work);
    reply.type('application/json; charset=utf-8');
    return json;
  }
}
