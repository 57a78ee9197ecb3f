import { Controller, Param } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Usage } from '#api';
import { readsAll, roleIn } from '#domain';
import { Route } from '#http';
import { Authorized, Reads } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';
import { SkillFinder } from '../skills/skill-finder.js';
import { UsageTotals } from './usage-totals.js';

@ApiTags('skills')
@Controller()
export class UsageController {
  constructor(
    private readonly finder: SkillFinder,
    private readonly totals: UsageTotals,
  ) {}

  @Route('GET /api/skills/:id/usage')
  @Reads('author')
  usage(@Authorized() ctx: MemberContext, @Param('id') id: string): Promise<Usage> {
    const { org, caller, past } = ctx;
    const mayReadDeleted = readsAll(caller) && past.tombstone(id) !== undefined;
    if (!mayReadDeleted) this.finder.find(ctx, id);
    return this.totals.of(org.id, id, (workspace) => roleIn(org, caller, workspace) !== undefined);
  }
}
