import { Body, Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type * as api from '#api';
import * as domain from '#domain';
import { FileReader } from '#files';
import { AcceptsHeader, limitOf, Route, takePage } from '#http';
import { bodyLength } from '../audit/streams.js';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';
import { withTextDiffs } from '../files/file-diffs.js';
import { SkillFinder } from '../skills/skill-finder.js';
import { save } from '../skills/save.js';
import { typed } from '../history/org-history.js';

@ApiTags('history')
@Controller()
export class VersionsController {
  constructor(
    private readonly finder: SkillFinder,
    private readonly reserved: domain.ReservedSlugs,
    private readonly files: FileReader,
  ) {}

  @Route('GET /api/skills/:id/versions')
  @Reads('author')
  list(
    @Authorized() ctx: MemberContext,
    @Param('id') id: string,
    @Query() query: api.OrderedQuery,
  ): api.Page<api.SkillVersion> {
    this.lastVersion(ctx, id);
    const limit = limitOf(query);
    const found = ctx.past.versions(id, query.cursor, query.order === 'desc', limit + 1);
    const { taken, hasMore } = takePage(found, { limit, bytesOf: bodyLength });
    const view = versionViewFor(ctx, id);
    const items = taken.map((past) => view(typed(past) as domain.VersionEvent));
    return { items, next: hasMore ? String(items.at(-1)?.version) : null };
  }

  @Route('GET /api/skills/:id/versions/:n')
  @Reads('author')
  read(@Authorized() ctx: MemberContext, @Param('id') id: string, @Param('n') n: number): api.SkillVersion {
    this.lastVersion(ctx, id);
    return versionViewFor(ctx, id)(domain.visibleVersion(ctx, ctx.past, id, n));
  }

  @Route('GET /api/skills/:id/diff')
  @Reads('author')
  async diff(
    @Authorized() ctx: MemberContext,
    @Param('id') id: string,
    @Query() query: api.DiffQuery,
  ): Promise<api.SkillDiff> {
    const last = this.lastVersion(ctx, id);
    const to = query.to ?? last;
    const at = (version: number) => domain.skillOf(domain.visibleVersion(ctx, ctx.past, id, version));
    const after = at(to);
    const empty = { ...after, version: 0, content: domain.contentOfDraft('', {}) };
    const before = query.from === 0 ? empty : at(query.from ?? defaultFrom(ctx, id, to));
    const diff = domain.diffSkills(domain.viewSkill(ctx.org, before), domain.viewSkill(ctx.org, after));
    return { ...diff, files: await withTextDiffs(this.files, ctx.org, [before, after], diff.files) };
  }

  @Route('POST /api/skills/:id/rollback')
  @Writes('author', { takesQuery: true })
  @AcceptsHeader('If-Match')
  rollback(
    @Authorized() ctx: MemberContext,
    @Param('id') id: string,
    @Body() body: api.Rollback,
    @Query() query: api.LabelsQuery,
  ): Promise<api.SavedSkill> {
    const target = this.finder.targetOf(ctx, id, query);
    return save(ctx.withPast(), id, (context) => domain.rollBack(context, ctx.past, target, body.version, body.note));
  }

  @Route('POST /api/skills/:id/restore')
  @Writes('author')
  @AcceptsHeader('If-Match')
  async restore(@Authorized() ctx: MemberContext, @Param('id') id: string): Promise<api.SavedSkill> {
    const target = this.finder.targetOf(ctx, id);
    const skill = await save(ctx.withPast(), id, (context) =>
      domain.restoreSkill(context, ctx.past, target, this.reserved),
    );
    // Labels that did not fit into the restore's commit go into further ones. If that is cut short,
    // a retry of the request finishes it.
    while (await ctx.writePart(({ org }) => domain.missingLabels(org, ctx.past, skill))) {
      skill.labels = domain.labelsOf(ctx.org, id);
    }
    return skill;
  }

  @Route('POST /api/skills/:id/erase')
  @Writes('admin')
  erase(
    @Authorized() ctx: MemberContext,
    @Param('id') id: string,
    @Body() { versions, reason }: api.Erasure,
  ): Promise<void> {
    this.finder.requireNotBuiltin(id);
    return ctx.withPast().write((context) => domain.eraseVersions(context, ctx.past, id, versions, reason));
  }

  @Route('PUT /api/skills/:id/labels/:label')
  @Writes('author', { takesQuery: true })
  @AcceptsHeader('If-Match')
  setLabel(
    @Authorized() ctx: MemberContext,
    @Param('id') id: string,
    @Param('label') label: string,
    @Body() { version }: api.LabelTarget,
    @Query() query: api.LabelsQuery,
  ): Promise<api.Skill> {
    const target = this.finder.targetOf(ctx, id, query);
    return ctx.withPast().write(
      (context) => domain.setLabel(context, ctx.past, target, label, version),
      (_, { org, caller }) => domain.viewSkill(org, domain.visibleSkill(org, caller, id)),
    );
  }

  @Route('DELETE /api/skills/:id/labels/:label')
  @Writes('author', { takesQuery: true })
  @AcceptsHeader('If-Match')
  removeLabel(
    @Authorized() ctx: MemberContext,
    @Param('id') id: string,
    @Param('label') label: string,
    @Query() query: api.LabelsQuery,
  ): Promise<void> {
    const target = this.finder.targetOf(ctx, id, query);
    return ctx.write((context) => domain.removeLabel(context, target, label));
  }

  private lastVersion({ org, caller, past }: MemberContext, id: string): number {
    this.finder.requireNotBuiltin(id);
    return domain.requireHistoryAccess(org, caller, past, id);
  }
}

/** Under a review rule, the view also says whether a version is approved. */
function versionViewFor(ctx: MemberContext, id: string): (event: domain.VersionEvent) => api.SkillVersion {
  const { org, past } = ctx;
  const skill = org.get('skills', id);
  const isApproved =
    skill && domain.approvalsNeeded(org, skill) > 0 ? domain.approvalTestFor(org, past, skill) : undefined;
  return (event) => ({ ...viewVersion(ctx, event), approved: isApproved?.(event) });
}

function viewVersion({ org, caller, past }: MemberContext, event: domain.VersionEvent): api.SkillVersion {
  const hidden = domain.isHidden(org, caller, past, event);
  const skill = domain.viewSkill(org, domain.skillOf(hidden ? { ...event, text: domain.NO_TEXT } : event));
  const labels = Object.fromEntries(Object.entries(skill.labels).filter(([, version]) => version === skill.version));
  const { seq, actor, time, text } = event;
  const changed = event.type === 'SkillPatched' ? event.data.changed : [];
  const note = !hidden && domain.canSeeAt(org, caller, event.data, seq) ? text.note : undefined;
  return { ...skill, labels, seq, actor, time, note: note ?? null, changed, ...(hidden && { hidden }) };
}

/** The version before `to`, or `to` itself if the caller can see none. */
function defaultFrom({ org, caller, past }: MemberContext, id: string, to: number): number {
  const previous = past.version(id, to - 1);
  return previous && !domain.isHidden(org, caller, past, previous) ? to - 1 : to;
}
