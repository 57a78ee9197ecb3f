import { randomUUID } from 'node:crypto';
import { Body, Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { CreatedWebhook, NewWebhook, Page, PageQuery, Webhook, WebhookTest } from '#api';
import { createWebhook, removeWebhook, requireWebhook, webhookOf } from '#domain';
import { pageOf, Route } from '#http';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';
import { Deliveries, viewWebhook } from './deliveries.js';

@ApiTags('webhooks')
@Controller()
export class WebhooksController {
  constructor(private readonly deliveries: Deliveries) {}

  @Route('POST /api/webhooks')
  @Writes('admin')
  create(@Authorized() ctx: MemberContext, @Body() { url, ...asked }: NewWebhook): Promise<CreatedWebhook> {
    const { secret, ...sealed } = this.deliveries.receivers.register(ctx.org.id, url);
    const wanted = { ...asked, ...sealed, id: randomUUID() };
    return ctx.write(
      (context) => createWebhook(context, wanted),
      ([event], { org }) => {
        if (event?.type !== 'WebhookCreated') throw new Error('The command created no webhook');
        // A retry finds the first request's event, whose secret is not shown again.
        return { ...viewWebhook(org, webhookOf(event)), secret: event.data.webhookId === wanted.id ? secret : null };
      },
    );
  }

  @Route('GET /api/webhooks')
  @Reads('admin', { revokes: true })
  async list(@Authorized() { org }: MemberContext, @Query() query: PageQuery): Promise<Page<Webhook>> {
    const { items, next } = pageOf(org.all('webhooks'), query, ({ createdAt, id }) => createdAt + id);
    return { items: await Promise.all(items.map((webhook) => this.deliveries.statusOf(org, webhook))), next };
  }

  @Route('GET /api/webhooks/:id')
  @Reads('admin', { revokes: true })
  get(@Authorized() { org }: MemberContext, @Param('id') id: string): Promise<Webhook> {
    return this.deliveries.statusOf(org, requireWebhook(org, id));
  }

  @Route('POST /api/webhooks/:id/test')
  @Writes('admin')
  test(@Authorized() { org, caller }: MemberContext, @Param('id') id: string): Promise<WebhookTest> {
    return this.deliveries.test(org.id, requireWebhook(org, id), caller.userId);
  }

  @Route('DELETE /api/webhooks/:id')
  @Writes('admin', { revokes: true })
  remove(@Authorized() ctx: MemberContext, @Param('id') id: string): Promise<void> {
    return ctx.write((context) => removeWebhook(context, id));
  }
}
