import { randomUUID } from 'node:crypto';
import { Body, Controller, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Page, SavedSkill, Skill } from '#api';
import { createSkill, deleteSkill, forkSkill, type NewEvent, patchSkill, ReservedSlugs, type Situation } from '#domain';
import { Answers, Heeds } from '#http';
import { Admitted, Reads, Writes } from '../access/access.guard.js';
import type { MemberVisit } from '../access/visit.js';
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
  create(@Admitted() visit: MemberVisit, @Body() body: NewSkillBody): Promise<SavedSkill> {
    return saveNew(visit, (situation, id) => createSkill(situation, id, body, this.reserved));
  }

  @Get()
  @Reads('author')
  @Answers(200, Page(Skill), 'List the skills that the caller can see, by slug')
  list(@Admitted() visit: MemberVisit, @Query() query: SkillQuery): Page<Skill> {
    return this.catalog.list(visit, query);
  }

  @Get(':id')
  @Reads('author')
  @Answers(200, Skill, 'Read a skill')
  read(@Admitted() visit: MemberVisit, @Param('id') id: string): Skill {
    return tagged(visit, this.catalog.find(visit, id));
  }

  @Patch(':id')
  @Writes('author')
  @Heeds('If-Match')
  @Answers(200, SavedSkill, 'Change a skill; each field given replaces that field whole')
  patch(@Admitted() visit: MemberVisit, @Param('id') id: string, @Body() body: SkillPatchBody): Promise<SavedSkill> {
    const target = this.catalog.targetOf(visit, id);
    return save(visit, id, (situation) => patchSkill(situation, target, body));
  }

  @Delete(':id')
  @Writes('author')
  @Heeds('If-Match')
  @Answers(204, null, 'Delete a skill; its history stays and its slug is free')
  delete(@Admitted() visit: MemberVisit, @Param('id') id: string): Promise<void> {
    const target = this.catalog.targetOf(visit, id);
    return visit.write((situation) => deleteSkill(situation, target));
  }

  @Post(':id/fork')
  @Writes('author')
  @Answers(201, SavedSkill, 'Make an editable copy of a marketplace skill')
  fork(@Admitted() visit: MemberVisit, @Param('id') original: string, @Body() body: ForkBody): Promise<SavedSkill> {
    this.catalog.requireNotBuiltin(original);
    return saveNew(visit, (situation, id) => forkSkill(situation, id, original, body, this.reserved));
  }
}

async function saveNew(
  visit: MemberVisit,
  decide: (situation: Situation, id: string) => NewEvent[],
): Promise<SavedSkill> {
  const id = randomUUID();
  const skill = await save(visit, id, (situation) => decide(situation, id));
  visit.exchange.reply.header('location', `/api/skills/${skill.id}`);
  return skill;
}
