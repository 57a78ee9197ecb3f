import { randomUUID } from 'node:crypto';
import { Body, Controller, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Page, SavedSkill, Skill } from '#api';
import { createSkill, deleteSkill, forkSkill, type NewEvent, patchSkill, ReservedSlugs, type Situation } from '#domain';
import { Answers, AcceptsHeader } from '#http';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';
import { Catalog } from './catalog.js';
import { save, tagged } from './save.js';
import { ForkBody, NewSkillBody, SkillPatchBody, SkillQuery } from './skill.dto.js';

@ApiTags('skills')
@Controller('api/skills')
export class SkillsController {
  constructor(
    private readonly catalog: Catalog,
    private readonly reserved: ReservedSlugs,
  ) {}

  @Post()
  @Writes('author')
  @Answers(201, SavedSkill, 'Create a skill')
  create(@Authorized() ctx: MemberContext, @Body() body: NewSkillBody): Promise<SavedSkill> {
    return saveNew(ctx, (situation, id) => createSkill(situation, id, body, this.reserved));
  }

  @Get()
  @Reads('author')
  @Answers(200, Page(Skill), 'List the skills that the caller can see, by slug')
  list(@Authorized() ctx: MemberContext, @Query() query: SkillQuery): Page<Skill> {
    return this.catalog.list(ctx, query);
  }

  @Get(':id')
  @Reads('author')
  @Answers(200, Skill, 'Read a skill')
  read(@Authorized() ctx: MemberContext, @Param('id') id: string): Skill {
    return tagged(ctx, this.catalog.find(ctx, id));
  }

  @Patch(':id')
  @Writes('author')
  @AcceptsHeader('If-Match')
  @Answers(200, SavedSkill, 'Change a skill; each field given replaces that field whole')
  patch(@Authorized() ctx: MemberContext, @Param('id') id: string, @Body() body: SkillPatchBody): Promise<SavedSkill> {
    const target = this.catalog.targetOf(ctx, id);
    return save(ctx, id, (situation) => patchSkill(situation, target, body));
  }

  @Delete(':id')
  @Writes('author')
  @AcceptsHeader('If-Match')
  @Answers(204, null, 'Delete a skill; its history stays and its slug is free')
  delete(@Authorized() ctx: MemberContext, @Param('id') id: string): Promise<void> {
    const target = this.catalog.targetOf(ctx, id);
    return ctx.write((situation) => deleteSkill(situation, target));
  }

  @Post(':id/fork')
  @Writes('author')
  @Answers(201, SavedSkill, 'Make an editable copy of a marketplace skill')
  fork(@Authorized() ctx: MemberContext, @Param('id') original: string, @Body() body: ForkBody): Promise<SavedSkill> {
    this.catalog.requireNotBuiltin(original);
    return saveNew(ctx, (situation, id) => forkSkill(situation, id, original, body, this.reserved));
  }
}

async function saveNew(
  ctx: MemberContext,
  decide: (situation: Situation, id: string) => NewEvent[],
): Promise<SavedSkill> {
  const id = randomUUID();
  const skill = await save(ctx, id, (situation) => decide(situation, id));
  ctx.exchange.reply.header('location', `/api/skills/${skill.id}`);
  return skill;
}
