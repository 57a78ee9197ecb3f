import { randomUUID } from 'node:crypto';
import { Body, Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { NewReview, Page, Review, ReviewNote, ReviewQuery } from '#api';
import * as domain from '#domain';
import { limitOf, Route } from '#http';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';
import { SkillFinder } from '../skills/skill-finder.js';

/** One page looks at no more than this many past reviews, so it can be empty and still have a `next`. */
const MAX_SEARCHED = 2000;

@ApiTags('reviews')
@Controller()
export class ReviewsController {
  constructor(private readonly finder: SkillFinder) {}

  @Route('POST /api/skills/:id/reviews')
  @Writes('author')
  async request(
    @Authorized() ctx: MemberContext,
    @Param('id') skillId: string,
    @Body() body: NewReview,
  ): Promise<Review> {
    this.finder.requireNotBuiltin(skillId);
    const newId = randomUUID();
    const id = await ctx.withPast().write(
      (context) => domain.requestReview(context, ctx.past, newId, skillId, body),
      // A retry gets the review that its first attempt opened.
      (events) => events.find((event) => event.type === 'ReviewRequested')?.data.reviewId ?? newId,
    );
    ctx.exchange.reply.header('location', `/api/reviews/${id}`);
    return viewOf(ctx, id);
  }

  @Route('GET /api/reviews')
  @Reads('author')
  list(@Authorized() ctx: MemberContext, @Query() query: ReviewQuery): Page<Review> {
    const { org, caller, past } = ctx;
    const { state, skillId, cursor = Number.MAX_SAFE_INTEGER } = query;
    const found =
      state === 'open' ? openReviews(ctx, cursor, skillId) : past.reviewsBefore(cursor, MAX_SEARCHED + 1, skillId);
    const items: Review[] = [];
    for (const [i, { id, seq }] of found.entries()) {
      if (items.length === limitOf(query) || i === MAX_SEARCHED) return { items, next: String(seq + 1) };
      const review = domain.readReview(past, id);
      if (review.state !== (state ?? review.state) || !domain.canSeeReview(org, caller, review)) continue;
      items.push(domain.viewReview(org, caller, review));
    }
    return { items, next: null };
  }

  @Route('GET /api/reviews/:id')
  @Reads('author')
  read(@Authorized() { org, caller, past }: MemberContext, @Param('id') id: string): Review {
    const review = domain.readReview(past, id);
    if (!domain.canSeeReview(org, caller, review)) throw domain.noSuchReview();
    return domain.viewReview(org, caller, review);
  }

  @Route('POST /api/reviews/:id/approve')
  @Writes('member')
  async approve(@Authorized() ctx: MemberContext, @Param('id') id: string, @Body() body: ReviewNote): Promise<Review> {
    await ctx.withPast().write((context) => domain.approveReview(context, ctx.past, id, body));
    return viewOf(ctx, id);
  }

  @Route('POST /api/reviews/:id/reject')
  @Writes('member')
  async reject(@Authorized() ctx: MemberContext, @Param('id') id: string, @Body() body: ReviewNote): Promise<Review> {
    await ctx.withPast().write((context) => domain.rejectReview(context, ctx.past, id, body));
    return viewOf(ctx, id);
  }

  @Route('POST /api/reviews/:id/withdraw')
  @Writes('author')
  async withdraw(@Authorized() ctx: MemberContext, @Param('id') id: string, @Body() body: ReviewNote): Promise<Review> {
    await ctx.withPast().write((context) => domain.withdrawReview(context, ctx.past, id, body));
    return viewOf(ctx, id);
  }
}

const viewOf = ({ org, caller, past }: MemberContext, id: string): Review =>
  domain.viewReview(org, caller, domain.readReview(past, id));

/** The open reviews that the caller can see, newest first. They are in memory, so the inbox searches no history. */
function openReviews({ org, caller }: MemberContext, before: number, skillId: string | undefined): domain.ReviewRow[] {
  const isWanted = (review: domain.ReviewRow) => {
    const skill = org.get('skills', review.skillId);
    if (skill === undefined || review.state !== 'open' || review.seq >= before) return false;
    return skill.id === (skillId ?? skill.id) && domain.readsDrafts(org, caller, skill);
  };
  return org
    .all('reviews')
    .filter(isWanted)
    .sort((a, b) => b.seq - a.seq);
}
