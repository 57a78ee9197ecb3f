import { Body, Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Page, PageQuery, ReviewRule, ReviewRuleSettings } from '#api';
import { prepareReviewRule, requireWorkspace, setReviewRule, viewReviewRule, workspacesOf } from '#domain';
import { pageOf, Route } from '#http';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';

@ApiTags('reviews')
@Controller()
export class ReviewRulesController {
  @Route('GET /api/review-rules')
  @Reads('author')
  list(@Authorized() { org, caller }: MemberContext, @Query() query: PageQuery): Page<ReviewRule> {
    const rules = [null, ...workspacesOf(org, caller).map(({ id }) => id)].map((id) => viewReviewRule(org, id));
    return pageOf(rules, query, ({ scope, workspaceId }) => `${scope} ${workspaceId ?? ''}`);
  }

  @Route('GET /api/review-rules/global')
  @Reads('author')
  readGlobal(@Authorized() { org }: MemberContext): ReviewRule {
    return viewReviewRule(org, null);
  }

  @Route('PUT /api/review-rules/global')
  @Writes('admin')
  setGlobal(@Authorized() ctx: MemberContext, @Body() { approvals }: ReviewRuleSettings): Promise<ReviewRule> {
    return setRule(ctx, null, approvals);
  }

  @Route('GET /api/review-rules/workspaces/:ws')
  @Reads('author')
  read(@Authorized() { org, caller }: MemberContext, @Param('ws') ws: string): ReviewRule {
    requireWorkspace(org, caller, ws);
    return viewReviewRule(org, ws);
  }

  @Route('PUT /api/review-rules/workspaces/:ws')
  @Writes('admin')
  set(
    @Authorized() ctx: MemberContext,
    @Param('ws') ws: string,
    @Body() { approvals }: ReviewRuleSettings,
  ): Promise<ReviewRule> {
    return setRule(ctx, ws, approvals);
  }
}

async function setRule(ctx: MemberContext, workspaceId: string | null, approvals: number): Promise<ReviewRule> {
  while (await ctx.writePart((context) => prepareReviewRule(context, workspaceId, approvals)));
  return ctx.write(
    (context) => setReviewRule(context, workspaceId, approvals),
    (_, { org }) => ({ ...viewReviewRule(org, workspaceId), approvals }),
  );
}
