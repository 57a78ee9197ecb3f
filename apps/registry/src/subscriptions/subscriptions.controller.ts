import { randomUUID } from 'node:crypto';
import { Body, Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type NewSubscription, type Page, type PageQuery, PublisherFilter, Refusal, type Subscription } from '#api';
import { orgOfKey, type OrgState, requireOrg, subscribe, type SubscriptionRow, unsubscribe } from '#domain';
import { checked, pageOf, Route } from '#http';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { MemberContext, OperatorContext } from '../access/request-context.js';
import { Followers } from './followers.js';

function normalized(text: string): string {
  const { origin, pathname } = new URL(text);
  return origin + pathname.replace(/\/+$/, '');
}

@ApiTags('subscriptions')
@Controller()
export class SubscriptionsController {
  constructor(private readonly followers: Followers) {}

  @Route('POST /api/orgs/:id/subscriptions')
  @Writes('operator')
  create(
    @Authorized() ctx: OperatorContext,
    @Param('id') id: string,
    @Body() body: NewSubscription,
  ): Promise<Subscription> {
    const publisher = { url: normalized(body.url), org: orgOfKey(body.key) };
    const wanted = {
      id: randomUUID(),
      ...publisher,
      slugs: body.slugs ?? null,
      sealedKey: this.followers.sealKey(id, body.key),
    };
    return ctx.write(
      id,
      (org) => subscribe(org, wanted),
      ([event], org) => {
        const subscription = event?.type === 'SubscriptionSet' && org.get('subscriptions', event.data.subscriptionId);
        if (!subscription) throw new Refusal('not_found', 'The subscription that this request made has been ended.');
        return this.followers.view(org, subscription);
      },
    );
  }

  @Route('GET /api/orgs/:id/subscriptions')
  @Reads('operator')
  async list(
    @Authorized() ctx: OperatorContext,
    @Param('id') id: string,
    @Query() query: PageQuery,
  ): Promise<Page<Subscription>> {
    const org = await ctx.replica.current(id);
    requireOrg(org);
    return this.page(org, query);
  }

  @Route('GET /api/subscriptions')
  @Reads('admin')
  listOwn(@Authorized() { org }: MemberContext, @Query() query: PageQuery): Page<Subscription> {
    return this.page(org, query);
  }

  @Route('DELETE /api/orgs/:id/subscriptions/:subscriptionId')
  @Writes('operator')
  end(
    @Authorized() ctx: OperatorContext,
    @Param('id') id: string,
    @Param('subscriptionId') which: string,
  ): Promise<void> {
    return this.endWhere(ctx, id, (subscription) => subscription.id === which);
  }

  @Route('DELETE /api/orgs/:id/subscriptions')
  @Writes('operator', { takesQuery: true })
  endAll(@Authorized() ctx: OperatorContext, @Param('id') id: string, @Query() query: PublisherFilter): Promise<void> {
    // A `url` that was sent in the body by mistake must not end every subscription.
    const { url = query.url } = checked(PublisherFilter, ctx.exchange.request.body ?? {});
    return this.endWhere(ctx, id, (subscription) => url === undefined || subscription.url === normalized(url));
  }

  private page(org: OrgState, query: PageQuery): Page<Subscription> {
    const subscriptions = org.all('subscriptions').map((subscription) => this.followers.view(org, subscription));
    return pageOf(subscriptions, query, ({ createdAt, id }) => createdAt + id);
  }

  private async endWhere(ctx: OperatorContext, id: string, isMeant: (each: SubscriptionRow) => boolean): Promise<void> {
    await ctx.write(
      id,
      (org) => unsubscribe(org, isMeant),
      () => undefined,
    );
    await this.followers.dropOrphans(id);
  }
}
