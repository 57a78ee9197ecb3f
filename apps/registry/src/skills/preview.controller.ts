import { Body, Controller, Param } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Preview, PreviewRequest, TestRequest } from '#api';
import { adviseOn, checkContent, previewCall } from '#call';
import { contentOfDraft, shownSkill, skillOf, visibleVersion } from '#domain';
import { Route } from '#http';
import { Authorized, Reads } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';
import { SkillFinder } from './skill-finder.js';

@ApiTags('skills')
@Controller()
export class PreviewController {
  constructor(private readonly finder: SkillFinder) {}

  @Route('POST /api/skills/:id/test')
  @Reads('author')
  test(
    @Authorized() { org, caller, past }: MemberContext,
    @Param('id') id: string,
    @Body() body: TestRequest,
  ): Preview {
    this.finder.requireNotBuiltin(id);
    const skill = shownSkill(org, caller, id);
    const version =
      body.version === undefined ? skill : skillOf(visibleVersion({ org, caller }, past, id, body.version));
    return previewCall(version, body.params ?? {}, body);
  }

  @Route('POST /api/preview')
  @Reads('author')
  preview(@Body() body: PreviewRequest): Preview {
    const { slug = 'draft' } = body.skill;
    const content = contentOfDraft(slug, body.skill);
    checkContent(content);
    const preview = previewCall({ slug, content }, body.params ?? {}, body);
    return { ...preview, warnings: [...adviseOn(content), ...preview.warnings] };
  }
}
