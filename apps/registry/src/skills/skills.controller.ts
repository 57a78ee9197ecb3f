import { randomUUID } from 'node:crypto';
import { Body, Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Fork, NewSkill, Page, Quota, SavedSkill, Skill, SkillPatch, SkillQuery } from '#api';
import * as domain from '#domain';
import { AcceptsHeader, Route } from '#http';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';
import { Uploads } from '../files/uploads.js';
import { SkillFinder } from './skill-finder.js';
import { save, tagged } from './save.js';

@ApiTags('skills')
@Controller()
export class SkillsController {
  constructor(
    private readonly finder: SkillFinder,
    private readonly reserved: domain.ReservedSlugs,
    private readonly uploads: Uploads,
  ) {}

  @Route('POST /api/skills')
  @Writes('author')
  create(@Authorized() ctx: MemberContext, @Body() body: NewSkill): Promise<SavedSkill> {
    return saveNew(ctx, (id) =>
      this.uploads.save(ctx, id, body, (context) => domain.createSkill(context, id, body, this.reserved)),
    );
  }

  @Route('GET /api/skills')
  @Reads('author')
  list(@Authorized() ctx: MemberContext, @Query() query: SkillQuery): Promise<Page<Skill>> {
    return this.finder.list(ctx, query);
  }

  @Route('GET /api/skills/:id')
  @Reads('author')
  read(@Authorized() ctx: MemberContext, @Param('id') id: string): Skill {
    return tagged(ctx, this.finder.find(ctx, id));
  }

  @Route('PATCH /api/skills/:id')
  @Writes('author')
  @AcceptsHeader('If-Match')
  patch(@Authorized() ctx: MemberContext, @Param('id') id: string, @Body() body: SkillPatch): Promise<SavedSkill> {
    const target = this.finder.targetOf(ctx, id);
    return this.uploads.save(ctx, id, body, (context) => domain.patchSkill(context, target, body));
  }

  @Route('DELETE /api/skills/:id')
  @Writes('author')
  @AcceptsHeader('If-Match')
  delete(@Authorized() ctx: MemberContext, @Param('id') id: string): Promise<void> {
    const target = this.finder.targetOf(ctx, id);
    return ctx.write((context) => domain.deleteSkill(context, target));
  }

  @Route('POST /api/skills/:id/fork')
  @Writes('author')
  fork(@Authorized() ctx: MemberContext, @Param('id') original: string, @Body() body: Fork): Promise<SavedSkill> {
    this.finder.requireNotBuiltin(original);
    return saveNew(ctx, (id) =>
      save(ctx.withPast(), id, (context) => domain.forkSkill(context, ctx.past, id, original, body, this.reserved)),
    );
  }
}

/** This controller is left out where an invocation service on the same port serves its route. */
@ApiTags('skills')
@Controller()
export class QuotaController {
  @Route('GET /api/quota')
  @Reads('caller')
  quota(@Authorized() { org }: MemberContext): Quota {
    return domain.quotaOf(org);
  }
}

async function saveNew(ctx: MemberContext, saveAs: (id: string) => Promise<SavedSkill>): Promise<SavedSkill> {
  const skill = await saveAs(randomUUID());
  ctx.exchange.reply.header('location', `/api/skills/${skill.id}`);
  return skill;
}
