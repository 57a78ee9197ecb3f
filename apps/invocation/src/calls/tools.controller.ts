import { Controller, Param, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { ToolFormat, ToolPage, ToolsQuery, Warning } from '#api';
import { isForPeopleOnly } from '#call';
import { slugOfTool, toolsOf } from '#contract';
import type { CallableSkills, SkillRow } from '#domain';
import { AcceptsHeader, NeedsKey, Route } from '#http';
import { Calls } from './calls.js';
import { CallAuthorizer, type CallContext } from '../access/call-authorizer.js';
import { listingOf } from './listing.js';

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
  async tools(
    @Param('ws') ws: string,
    @Query() query: ToolsQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ToolPage> {
    return await this.authorizer.authorize(reply, (ctx) => this.toolPageOf(ctx, ws, query));
  }

  private async toolPageOf(ctx: CallContext, workspaceId: string, query: ToolsQuery): Promise<ToolPage> {
    const { format = 'anthropic', slugs } = query;
    const wanted = slugs === undefined ? undefined : slugsIn(slugs);
    const missing = wanted ? missingWarnings(this.calls.callableBy(ctx, workspaceId), wanted) : [];
    const keep = ({ slug, content }: SkillRow) => (wanted?.has(slug) ?? true) && !isForPeopleOnly(content);
    const { items, next } = await this.calls.search(ctx, workspaceId, query, { keep });
    const listings = items.map((skill) => listingOf(ctx.org, skill));
    return { items: toolsOf(listings, format), next, warnings: [...lengthWarnings(items.length, format), ...missing] };
  }
}

/**
 * A list that is too long for its provider is not cut, because only the host knows which tools
 * matter.
 */
function lengthWarnings(count: number, format: ToolFormat): Warning[] {
  if (count <= MAX_TOOLS[format]) return [];
  const message =
    `This list has ${count} tools, and ${format} refuses a request with more than ${MAX_TOOLS[format]}. ` +
    'Narrow it with slugs=a,b, tag=TAG or q=TEXT, or take a part of it with limit=N.';
  return [{ code: 'too_many_tools', message }];
}

/** Says why skills that were asked for by name are not in the list. */
function missingWarnings(skills: CallableSkills, wanted: ReadonlySet<string>): Warning[] {
  const [unknown, forPeople]: [string[], string[]] = [[], []];
  for (const slug of wanted) {
    const skill = skills.resolve(slug);
    if (skill?.slug !== slug) unknown.push(slug);
    else if (isForPeopleOnly(skill.content)) forPeople.push(slug);
  }
  const warnings: Warning[] = [];
  if (unknown.length > 0) {
    warnings.push({ code: 'unknown_slug', message: `You can call none of these here: ${unknown.join(', ')}.` });
  }
  if (forPeople.length > 0) {
    const message = `These have disable-model-invocation, so only a person may call them: ${forPeople.join(', ')}.`;
    warnings.push({ code: 'for_people_only', message });
  }
  return warnings;
}

function slugsIn(list: string): Set<string> {
  const names = list === '' ? [] : list.split(',');
  return new Set(names.map((name) => slugOfTool(name).toLowerCase()));
}
