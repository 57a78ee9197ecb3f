import { Controller, Param, Query, Req, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { InvokeRequest, MaskRequest, type Page, type PaletteItem, type PaletteQuery, type Quota } from '#api';
import { type CallableSkills, matches, quotaOf, scopeOf } from '#domain';
import { AcceptsHeader, limitOf, NeedsKey, pageOf, Route } from '#http';
import { bodyCheck } from '../body-check.js';
import { CallAuthorizer, type CallContext } from '../access/call-authorizer.js';
import { Calls } from './calls.js';
import { listBounds } from './listing.js';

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
  palette(
    @Param('ws') ws: string,
    @Query() query: PaletteQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Page<PaletteItem>> {
    return this.authorizer.authorize(reply, (ctx) => paletteOf(this.calls.callableBy(ctx, ws), query));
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

/**
 * Lists the skills for a chat's command palette. The list is whole unless a `limit` is given, so
 * that a client without paging still sees all that it can call.
 */
function paletteOf(skills: CallableSkills, query: PaletteQuery): Page<PaletteItem> {
  const q = query.q?.replace(/^\//, '').toLowerCase() ?? '';
  const found = skills.all().filter(({ slug, content }) => matches(slug, content, q));
  const bounds = listBounds(limitOf(query, Infinity));
  const page = pageOf(found, query, ({ slug }) => (slug.startsWith(q) ? '0' : '1') + slug, bounds);
  const items = page.items.map((skill) => {
    const { id, slug, version, content } = skill;
    const { name, description, tags = [], inputSchema, defaultParams } = content;
    return { id, slug, version, name, description, tags, scope: scopeOf(skill), inputSchema, defaultParams };
  });
  return { items, next: page.next };
}
