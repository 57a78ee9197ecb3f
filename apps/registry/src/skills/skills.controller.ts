import { randomUUID } from 'node:crypto';
import { Body, Controller, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Page, SavedSkill, Skill } from '#api';
import { adviseOn } from '#call';
import {
  createSkill,
  deleteSkill,
  type NewEvent,
  patchSkill,
  ReservedSlugs,
  type Situation,
  skillOf,
  type Target,
  viewSkill,
  visibleSkill,
} from '#domain';
import { Answers, Heeds, ifMatchOf } from '#http';
import { Admitted, Reads, Writes } from '../access/access.guard.js';
import type { MemberVisit } from '../access/visit.js';
import { Catalog } from './catalog.js';
import { NewSkillBody, SkillPatchBody, SkillQuery } from './skill.dto.js';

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
  async create(@Admitted() visit: MemberVisit, @Body() body: NewSkillBody): Promise<SavedSkill> {
    const id = randomUUID();
    const skill = await save(visit, id, (situation) => createSkill(situation, id, body, this.reserved));
    visit.exchange.reply.header('location', `/api/skills/${skill.id}`);
    return skill;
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
    const target = this.targetOf(visit, id);
    return save(visit, id, (situation) => patchSkill(situation, target, body));
  }

  @Delete(':id')
  @Writes('author')
  @Heeds('If-Match')
  @Answers(204, null, 'Delete a skill; its history stays and its slug is free')
  delete(@Admitted() visit: MemberVisit, @Param('id') id: string): Promise<void> {
    const target = this.targetOf(visit, id);
    return visit.write((situation) => deleteSkill(situation, target));
  }

  private targetOf(visit: MemberVisit, id: string): Target {
    this.catalog.requireNotBuiltin(id);
    return { id, ifVersion: ifMatchOf(visit.exchange.request) };
  }
}

/** Answers with the version that the command wrote, or with the skill as it stands if it changed nothing. */
async function save(visit: MemberVisit, id: string, decide: (situation: Situation) => NewEvent[]): Promise<SavedSkill> {
  const skill = await visit.write(decide, ([event], { org, caller }) =>
    event && 'text' in event ? skillOf(event) : visibleSkill(org, caller, id),
  );
  return tagged(visit, { ...viewSkill(skill), warnings: adviseOn(skill.content) });
}

function tagged<T extends Skill>(visit: MemberVisit, skill: T): T {
  visit.exchange.reply.header('etag', `"${skill.version}"`);
  return skill;
}
