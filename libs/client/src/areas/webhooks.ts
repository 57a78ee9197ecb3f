import type * as api from '#api';
import type { Listing } from '../listing.js';
import type { ListOptions, RequestOptions, WriteOptions } from '../options.js';
import { Area } from '../transport.js';

/** For admins. A webhook is sent each of the org's events that follow its creation. */
export class Webhooks extends Area {
  /** The answer's `secret`, which signs the deliveries, is never shown again. */
  create(webhook: api.NewWebhook, options?: WriteOptions): Promise<api.CreatedWebhook> {
    return this.transport.write('POST /api/webhooks', { body: webhook }, options);
  }

  list(options?: ListOptions): Listing<api.Webhook> {
    return this.transport.list('GET /api/webhooks', {}, options);
  }

  get(id: string, options?: RequestOptions): Promise<api.Webhook> {
    return this.transport.read('GET /api/webhooks/:id', { id }, options);
  }

  /** Sends one made-up event, and says how the receiver answered. */
  test(id: string, options?: WriteOptions): Promise<api.WebhookTest> {
    return this.transport.write('POST /api/webhooks/:id/test', { id }, options);
  }

  delete(id: string, options?: WriteOptions): Promise<void> {
    return this.transport.write('DELETE /api/webhooks/:id', { id }, options);
  }
}
