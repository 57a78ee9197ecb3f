import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Page, SavedSkill, SkillDiff, SkillVersion } from '#api';
import {
  diffSkills,
  eraseVersions,
  isHidden,
  labelsOf,
  missingLabels,
  NO_TEXT,
  requireHistoryAccess,
  ReservedSlugs,
  restoreSkill,
  rollBack,
  skillOf,
  type VersionEvent,
  viewSkill,
  visibleVersion,
  wasInSight,
} from '#domain';
import { Answers, AcceptsHeader, kinds, limitOf, Optional, Required } from '#http';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';
import { Catalog } from '../skills/catalog.js';
import { save } from '../skills/save.js';
import { takePage } from '../audit/event-page.js';
import { OrderedQuery } from '../history/ordered-query.js';
import { typed } from '../history/org-history.js';

const MAX_ERASED_AT_ONCE = 1000;

class VersionPath {
  @Required(kinds.text)
  id!: string;

  @Required(kinds.count)
  n!: string;
}

class DiffQuery {
  @Optional(kinds.count, 'Default: the version before `to`, or `to` itself if you can see none')
  from?: string;

  @Optional(kinds.count, 'Default: the latest version')
  to?: string;
}

class RollbackBody {
  @Required(kinds.version)
  version!: number;

  @Optional(kinds.note)
  note?: string;
}

class EraseBody {
  @Required(kinds.versions(MAX_ERASED_AT_ONCE))
  versions!: number[];

  @Required(kinds.reason, 'Why; it stays in the journal, so it must not repeat the text')
  reason!: string;
}

@ApiTags('history')
@Controller('api/skills/:id')
export class VersionsController {
  constructor(
    private readonly catalog: Catalog,
    private readonly reserved: ReservedSlugs,
  ) {}

  @Get('versions')
  @Reads('author')
  @Answers(200, Page(SkillVersion), "List a skill's versions")
  list(@Authorized() ctx: MemberContext, @Param('id') id: string, @Query() query: OrderedQuery): Page<SkillVersion> {
    this.lastVersion(ctx, id);
    const [limit, after] = [limitOf(query), query.cursor === undefined ? undefined : Number(query.cursor)];
    const { taken, hasMore } = takePage(ctx.past.versions(id, after, query.order === 'desc', limit + 1), limit);
    const items = taken.map((past) => viewVersion(ctx, typed(past) as VersionEvent));
    return { items, next: hasMore ? String(items.at(-1)?.version) : null };
  }

  @Get('versions/:n')
  @Reads('author')
  @Answers(200, SkillVersion, 'Read one version')
  read(@Authorized() ctx: MemberContext, @Param() { id, n }: VersionPath): SkillVersion {
    this.lastVersion(ctx, id);
    return viewVersion(ctx, visibleVersion(ctx, ctx.past, id, Number(n)));
  }

  @Get('diff')
  @Reads('author')
  @Answers(200, SkillDiff, 'Compare two versions')
  diff(@Authorized() ctx: MemberContext, @Param('id') id: string, @Query() query: DiffQuery): SkillDiff {
    const last = this.lastVersion(ctx, id);
    const to = Number(query.to ?? last);
    const at = (version: number) => viewSkill(ctx.org, skillOf(visibleVersion(ctx, ctx.past, id, version)));
    return diffSkills(at(Number(query.from ?? defaultFrom(ctx, id, to))), at(to));
  }

  @Post('rollback')
  @Writes('author')
  @AcceptsHeader('If-Match')
  @Answers(200, SavedSkill, "Make a new version with an old one's content, and move `live` to it")
  rollback(@Authorized() ctx: MemberContext, @Param('id') id: string, @Body() body: RollbackBody): Promise<SavedSkill> {
    const target = this.catalog.targetOf(ctx, id);
    return save(ctx.withPast(), id, (situation) => rollBack(situation, ctx.past, target, body.version, body.note));
  }

  @Post('restore')
  @Writes('author')
  @Answers(200, SavedSkill, 'Undo a delete, if the slug is free and the quota allows')
  async restore(@Authorized() ctx: MemberContext, @Param('id') id: string): Promise<SavedSkill> {
    this.catalog.requireNotBuiltin(id);
    const skill = await save(ctx.withPast(), id, (situation) => restoreSkill(situation, ctx.past, id, this.reserved));
    // Labels that did not fit into the restore's commit follow it. A repeated request finishes that work.
    while (await ctx.writePart(({ org }) => missingLabels(org, ctx.past, skill))) {
      skill.labels = labelsOf(ctx.org, id);
    }
    return skill;
  }

  @Post('erase')
  @Writes('admin')
  @Answers(204, null, 'Remove the text of these versions from every answer, export and backup')
  erase(
    @Authorized() ctx: MemberContext,
    @Param('id') id: string,
    @Body() { versions, reason }: EraseBody,
  ): Promise<void> {
    this.catalog.requireNotBuiltin(id);
    return ctx.withPast().write((situation) => eraseVersions(situation, ctx.past, id, versions, reason));
  }

  private lastVersion({ org, caller, past }: MemberContext, id: string): number {
    this.catalog.requireNotBuiltin(id);
    return requireHistoryAccess(org, caller, past, id);
  }
}

function viewVersion({ org, caller, past }: MemberContext, event: VersionEvent): SkillVersion {
  const hidden = isHidden(org, caller, past, event);
  const skill = viewSkill(org, skillOf(hidden ? { ...event, text: NO_TEXT } : event));
  const labels = Object.fromEntries(Object.entries(skill.labels).filter(([, version]) => version === skill.version));
  const { seq, actor, time, text } = event;
  const changed = event.type === 'SkillPatched' ? event.data.changed : [];
  const note = wasInSight(org, caller, event.data, seq) ? text.note : undefined;
  return { ...skill, labels, seq, actor, time, note: note ?? null, changed, ...(hidden && { hidden }) };
}

/** The version before `to`, or `to` itself if the caller can see none. */
function defaultFrom({ org, caller, past }: MemberContext, id: string, to: number): number {
  const previous = past.version(id, to - 1);
  return previous && !isHidden(org, caller, past, previous) ? to - 1 : to;
}
