import type { Readable } from 'node:stream';
import { Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { VersionQuery } from '#api';
import { FileReader } from '#files';
import { Route } from '#http';
import { Authorized, Reads } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';
import { SkillFinder } from '../skills/skill-finder.js';
import { Archives } from './archives.js';

@ApiTags('files')
@Controller()
export class ArchiveController {
  constructor(
    private readonly finder: SkillFinder,
    private readonly files: FileReader,
    private readonly archives: Archives,
  ) {}

  @Route('GET /api/skills/:id/archive')
  @Reads('author')
  read(@Authorized() ctx: MemberContext, @Param('id') id: string, @Query() query: VersionQuery): Promise<Readable> {
    const skill = this.finder.findVersion(ctx, id, query.version);
    const archive = this.archives.open(ctx.org, skill, this.files.list(skill));
    return this.archives.send(ctx.exchange.reply, ctx.org, skill.slug, archive);
  }
}
