import { Controller, Param, Query, Req, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { InvokeRequest, MaskRequest, type Page, type PaletteItem, type PaletteQuery, type Quota } from '#api';
import { quotaOf, scopeOf, type SkillRow } from '#domain';
import { AcceptsHeader, NeedsKey, Route } from '#http';
import { bodyCheck } from '../body-check.js';
import { CallAuthorizer, type CallContext } from '../access/call-authorizer.js';
import { Calls } from './calls.js';

const invokeRequestOf = bodyCheck(InvokeRequest);
const maskRequestOf = bodyCheck(MaskRequest);

@ApiTags('invocation')
@NeedsKey()
@AcceptsHeader('On-Behalf-Of', 'Skillog-Min-Seq')
@Controller()
export class CallsController {
  constructor(
    private readonly authorizer: CallAuthorizer,
    private readonly calls: Calls,
  ) {}

  @Route('POST /api/workspaces/:ws/invoke')
  invoke(
    @Req() { params, body }: FastifyRequest<{ Params: { ws: string } }>,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    return this.sendJson(reply, (ctx) => this.calls.invoke(ctx, params.ws, invokeRequestOf(body)));
  }

  @Route('GET /api/workspaces/:ws/palette')
  async palette(
    @Param('ws') ws: string,
    @Query() query: PaletteQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Page<PaletteItem>> {
    const { items, next } = await this.authorizer.authorize(reply, (ctx) =>
      this.calls.search(ctx, ws, query, { completesSlug: true }),
    );
    return { items: items.map(paletteItemOf), next };
  }

  @Route('POST /api/dlp/mask')
  mask(@Req() { body }: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.sendJson(reply, (ctx) => this.calls.mask(ctx, maskRequestOf(body)));
  }

  @Route('GET /api/quota')
  quota(@Res({ passthrough: true }) reply: FastifyReply): Promise<Quota> {
    return this.authorizer.authorize(reply, ({ org }) => quotaOf(org));
  }

  /**
   * These routes send their own responses. When Nest sends one, it puts the request in a `WeakMap`,
   * which keeps it from the garbage collector's cheap pass and costs about a tenth of a call's CPU.
   */
  private async sendJson(reply: FastifyReply, work: (ctx: CallContext) => Promise<string>): Promise<void> {
    const json = await this.authorizer.authorize(reply, work);
    reply.type('application/json; charset=utf-8').send(json);
  }
}

function paletteItemOf(skill: SkillRow): PaletteItem {
  const { id, slug, version, content, deprecated } = skill;
  const { name, description, tags = [], inputSchema, defaultParams } = content;
  return { id, slug, version, name, description, tags, scope: scopeOf(skill), inputSchema, defaultParams, deprecated };
}
