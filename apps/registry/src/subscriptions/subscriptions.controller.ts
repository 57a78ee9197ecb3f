import { randomUUID } from 'node:crypto';
import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type NewSubscription, Page, Refusal, Subscription } from '#api';
import { orgOfKey, type OrgState, requireOrg, subscribe, type SubscriptionRow, unsubscribe } from '#domain';
import { Answers, checked, kinds, Optional, pageOf, PageQuery, Required } from '#http';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { MemberContext, OperatorContext } from '../access/request-context.js';
import { Followers } from './followers.js';

const MAX_URL_LENGTH = 2000;
const MAX_SLUGS = 1000;

/** The URL goes into the journal and to every member, so it must hold no password or token. */
function isBaseUrl(value: unknown): boolean {
  const url = typeof value === 'string' && value.length <= MAX_URL_LENGTH ? URL.parse(value) : null;
  return url !== null && /^https?:$/.test(url.protocol) && url.username + url.password + url.search + url.hash === '';
}

const baseUrl = kinds.kind('an http or https URL with no user, query or fragment', isBaseUrl, { type: 'string' });
const bearerKey = kinds.kind('a key', (value) => typeof value === 'string' && /^[!-~][ -~]{0,999}$/.test(value), {
  type: 'string',
});

function normalized(text: string): string {
  const { origin, pathname } = new URL(text);
  return origin + pathname.replace(/\/+$/, '');
}

class SubscriptionBody implements NewSubscription {
  @Required(baseUrl, "The other registry's base URL")
  url!: string;

  @Required(bearerKey, "A member's key there; a read-only one is enough")
  key!: string;

  @Optional(kinds.slugs(MAX_SLUGS), 'Default: all of its global skills')
  slugs?: string[];
}

class PublisherFilter {
  @Optional(baseUrl, 'Only the subscriptions to this registry')
  url?: string;
}

@ApiTags('subscriptions')
@Controller('api')
export class SubscriptionsController {
  constructor(private readonly followers: Followers) {}

  @Post('orgs/:id/subscriptions')
  @Writes('operator')
  @Answers(201, Subscription, "Follow another registry's global skills; again, to replace the key or the slugs")
  create(
    @Authorized() ctx: OperatorContext,
    @Param('id') id: string,
    @Body() body: SubscriptionBody,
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

  @Get('orgs/:id/subscriptions')
  @Reads('operator')
  @Answers(200, Page(Subscription), "List an org's subscriptions with their status")
  async list(
    @Authorized() ctx: OperatorContext,
    @Param('id') id: string,
    @Query() query: PageQuery,
  ): Promise<Page<Subscription>> {
    const org = await ctx.replica.current(id);
    requireOrg(org);
    return this.page(org, query);
  }

  @Get('subscriptions')
  @Reads('admin')
  @Answers(200, Page(Subscription), "The same list, for the org's admins")
  listOwn(@Authorized() { org }: MemberContext, @Query() query: PageQuery): Page<Subscription> {
    return this.page(org, query);
  }

  @Delete('orgs/:id/subscriptions/:subscriptionId')
  @Writes('operator')
  @Answers(204, null, 'End a subscription, and delete its skills')
  end(
    @Authorized() ctx: OperatorContext,
    @Param('id') id: string,
    @Param('subscriptionId') which: string,
  ): Promise<void> {
    return this.endWhere(ctx, id, (subscription) => subscription.id === which);
  }

  @Delete('orgs/:id/subscriptions')
  @Writes('operator', { takesQuery: true })
  @Answers(204, null, "End all of an org's subscriptions, or those to one URL, and delete their skills")
  endAll(@Authorized() ctx: OperatorContext, @Param('id') id: string, @Query() query: PublisherFilter): Promise<void> {
    // A filter that was sent in the wrong place must not end them all.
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
