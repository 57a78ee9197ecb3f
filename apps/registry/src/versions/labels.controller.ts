import { Body, Controller, Delete, Param, Put } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Skill } from '#api';
import { removeLabel, setLabel, viewSkill, visibleSkill } from '#domain';
import { Answers, AcceptsHeader, kinds, Required } from '#http';
import { Authorized, Writes } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';
import { Catalog } from '../skills/catalog.js';

class LabelPath {
  @Required(kinds.text)
  id!: string;

  @Required(kinds.label)
  label!: string;
}

class LabelBody {
  @Required(kinds.version)
  version!: number;
}

@ApiTags('history')
@AcceptsHeader('If-Match')
@Controller('api/skills/:id/labels/:label')
export class LabelsController {
  constructor(private readonly catalog: Catalog) {}

  @Put()
  @Writes('author')
  @Answers(200, Skill, 'Point a label at a version; while `live` exists, a bare /slug follows it')
  set(
    @Authorized() ctx: MemberContext,
    @Param() { id, label }: LabelPath,
    @Body() { version }: LabelBody,
  ): Promise<Skill> {
    const target = this.catalog.targetOf(ctx, id);
    return ctx.withPast().write(
      (situation) => setLabel(situation, ctx.past, target, label, version),
      (_, { org, caller }) => viewSkill(org, visibleSkill(org, caller, id)),
    );
  }

  @Delete()
  @Writes('author')
  @Answers(204, null, 'Remove a label')
  remove(@Authorized() ctx: MemberContext, @Param() { id, label }: LabelPath): Promise<void> {
    const target = this.catalog.targetOf(ctx, id);
    return ctx.write((situation) => removeLabel(situation, target, label));
  }
}
