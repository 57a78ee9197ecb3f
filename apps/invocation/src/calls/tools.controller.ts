import { Controller, Param, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { ToolFormat, ToolPage, ToolsQuery, Warning } from '#api';
import { slugOfTool, toolsOf } from '#contract';
import { type CallableSkills, matches, type OrgState } from '#domain';
import { AcceptsHeader, limitOf, NeedsKey, pageOf, Route } from '#http';
import { Calls } from './calls.js';
import { CallAuthorizer } from '../access/call-authorizer.js';
import { listBounds, listingOf } from './listing.js';

/** How many tools each provider takes in one request. */
const MAX_TOOLS: Record<ToolFormat, number> = { anthropic: Infinity, openai: 128, gemini: 512 };

@ApiTags('invocation')
@NeedsKey()
@AcceptsHeader('On-Behalf-Of', 'Skillog-Min-Seq')
@Controller()
export class ToolsController {
  constructor(
    private readonly authorizer: CallAuthorizer,
    private readonly calls: Calls,
  ) {}

  @Route('GET /api/workspaces/:ws/tools')
  tools(
    @Param('ws') ws: string,
    @Query() query: ToolsQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ToolPage> {
    return this.authorizer.authorize(reply, (ctx) => toolPageOf(ctx.org, this.calls.callableBy(ctx, ws), query));
  }
}

/**
 * A list that is too long for its provider is not cut, because only the host knows which tools
 * matter.
 */
function toolPageOf(org: OrgState, skills: CallableSkills, query: ToolsQuery): ToolPage {
  const { format = 'anthropic', slugs } = query;
  const q = query.q?.replace(/^\//, '').toLowerCase() ?? '';
  const wanted = slugs === undefined ? undefined : slugsIn(slugs);
  const named = skills.all().filter(({ slug }) => wanted?.has(slug) ?? true);
  const found = named.filter(({ slug, content }) => matches(slug, content, q));
  const { items, next } = pageOf(found, query, ({ slug }) => slug, listBounds(limitOf(query, Infinity)));

  const warnings: Warning[] = [];
  const count = query.limit === undefined ? found.length : items.length;
  if (count > MAX_TOOLS[format]) {
    const message =
      `This list has ${count} tools, and ${format} refuses a request with more than ${MAX_TOOLS[format]}. ` +
      'Narrow it with slugs=a,b or q=TEXT, or take a part of it with limit=N.';
    warnings.push({ code: 'too_many_tools', message });
  }
  const known = new Set(named.map(({ slug }) => slug));
  const unknown = [...(wanted ?? [])].filter((slug) => !known.has(slug));
  if (unknown.length > 0) {
    warnings.push({ code: 'unknown_slug', message: `You can call none of these here: ${unknown.join(', ')}.` });
  }
  const listings = items.map((skill) => listingOf(org, skill));
  return { items: toolsOf(listings, format), next, warnings };
}

function slugsIn(list: string): Set<string> {
  const names = list === '' ? [] : list.split(',');
  return new Set(names.map((name) => slugOfTool(name).toLowerCase()));
}
