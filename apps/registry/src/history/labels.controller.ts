import { Body, Controller, Delete, Param, Put } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Skill } from '#api';
import { removeLabel, setLabel, viewSkill, visibleSkill } from '#domain';
import { Answers, Heeds, kinds, Required } from '#http';
import { Admitted, Writes } from '../access/access.guard.js';
import type { MemberVisit } from '../access/visit.js';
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
@Heeds('If-Match')
@Controller('api/skills/:id/labels/:label')
export class LabelsController {
  constructor(private readonly catalog: Catalog) {}

  @Put()
  @Writes('author')
  @Answers(200, Skill, 'Point a label at a version; while `live` exists, a bare /slug follows it')
  set(
    @Admitted() visit: MemberVisit,
    @Param() { id, label }: LabelPath,
    @Body() { version }: LabelBody,
  ): Promise<Skill> {
    const target = this.catalog.targetOf(visit, id);
    return visit.withPast().write(
      (situation) => setLabel(situation, visit.past, target, label, version),
      (_, { org, caller }) => viewSkill(org, visibleSkill(org, caller, id)),
    );
  }

  @Delete()
  @Writes('author')
  @Answers(204, null, 'Remove a label')
  remove(@Admitted() visit: MemberVisit, @Param() { id, label }: LabelPath): Promise<void> {
    const target = this.catalog.targetOf(visit, id);
    return visit.write((situation) => removeLabel(situation, target, label));
  }
}
