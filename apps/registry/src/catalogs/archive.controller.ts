import type { Readable } from 'node:stream';
import { Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { VersionQuery } from '#api';
import { archiveOf, FileReader } from '#files';
import { Route, sendDownload } from '#http';
import { Authorized, Reads } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';
import { SkillFinder } from '../skills/skill-finder.js';

@ApiTags('files')
@Controller()
export class ArchiveController {
  constructor(
    private readonly finder: SkillFinder,
    private readonly files: FileReader,
  ) {}

  @Route('GET /api/skills/:id/archive')
  @Reads('author')
  read(@Authorized() ctx: MemberContext, @Param('id') id: string, @Query() query: VersionQuery): Promise<Readable> {
    const skill = this.finder.findVersion(ctx, id, query.version);
    return sendDownload(ctx.exchange.reply, {
      name: `${skill.slug}.tar.gz`,
      type: 'application/gzip',
      ...archiveOf(this.files.list(skill), (file) => this.files.read(ctx.org, skill, file)),
    });
  }
}
