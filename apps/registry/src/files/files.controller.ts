import { posix } from 'node:path';
import type { Readable } from 'node:stream';
import { Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Folder, Refusal, type VersionQuery } from '#api';
import { approvalsNeeded, isApproved } from '#domain';
import { FileReader } from '#files';
import { Route, sendDownload } from '#http';
import { Authorized, Reads } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';
import { SkillFinder } from '../skills/skill-finder.js';

@ApiTags('files')
@Controller()
export class FilesController {
  constructor(
    private readonly finder: SkillFinder,
    private readonly files: FileReader,
  ) {}

  @Route('GET /api/skills/:id/files')
  @Reads('author')
  list(@Authorized() ctx: MemberContext, @Param('id') id: string, @Query() query: VersionQuery): Folder {
    const skill = this.finder.findVersion(ctx, id, query.version);
    // The rule is that of the place where the skill is now, which an old version may not name.
    const latest = ctx.org.get('skills', id);
    const isUnderRule = latest !== undefined && approvalsNeeded(ctx.org, latest) > 0;
    const approved = isUnderRule ? isApproved(ctx.org, latest, skill.version) : undefined;
    return { version: skill.version, files: this.files.list(skill), approved };
  }

  @Route('GET /api/skills/:id/files/*path')
  @Reads('author')
  read(
    @Authorized() ctx: MemberContext,
    @Param() { id, '*': path }: { id: string; '*': string },
    @Query() query: VersionQuery,
  ): Promise<Readable> {
    const skill = this.finder.findVersion(ctx, id, query.version);
    const file = this.files.find(skill, path);
    if (!file) throw new Refusal('not_found', `Version ${skill.version} of /${skill.slug} has no file at this path.`);
    return sendDownload(ctx.exchange.reply, {
      name: posix.basename(file.path),
      type: 'application/octet-stream',
      size: file.size,
      chunks: this.files.read(ctx.org, skill, file),
    });
  }
}
