import { Body, Controller, Param, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Preview } from '#api';
import { adviseOn, checkContent, previewCall } from '#call';
import { contentOfDraft, skillOf, visibleSkill, visibleVersion } from '#domain';
import { Answers, checked } from '#http';
import { Authorized, Reads } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';
import { Catalog } from './catalog.js';
import { PreviewBody, SkillDraft, TestBody } from './skill.dto.js';

@ApiTags('skills')
@Controller('api')
export class PreviewController {
  constructor(private readonly catalog: Catalog) {}

  @Post('skills/:id/test')
  @Reads('author')
  @Answers(200, Preview, 'Compile a skill with these parameters, masking nothing')
  test(@Authorized() { org, caller, past }: MemberContext, @Param('id') id: string, @Body() body: TestBody): Preview {
    this.catalog.requireNotBuiltin(id);
    const skill = visibleSkill(org, caller, id);
    const version =
      body.version === undefined ? skill : skillOf(visibleVersion({ org, caller }, past, id, body.version));
    return previewCall(version, body.params ?? {});
  }

  @Post('preview')
  @Reads('author')
  @Answers(200, Preview, 'Check and compile an unsaved skill, masking nothing')
  preview(@Body() body: PreviewBody): Preview {
    const draft = checked(SkillDraft, body.skill, 'skill.');
    const { slug = 'draft' } = draft;
    const content = contentOfDraft(slug, draft);
    checkContent(content);
    const preview = previewCall({ slug, content }, body.params ?? {});
    return { ...preview, warnings: [...adviseOn(content), ...preview.warnings] };
  }
}
