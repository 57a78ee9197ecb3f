import { invalidRequest, type NewWebhook, Refusal } from '#api';
import { EVENT_SCHEMAS, type NewEvent } from '../events.js';
import type { OrgState } from '../org-state.js';
import type { WebhookRow } from '../rows.js';
import type { CommandContext } from './command.js';

/** Each webhook costs a request for every event, so the bound limits the work that one write causes. */
const MAX_WEBHOOKS = 20;

export type WantedWebhook = Omit<NewWebhook, 'url'> & Pick<WebhookRow, 'id' | 'sealedUrl' | 'sealedSecret'>;

export function createWebhook({ org }: CommandContext, wanted: WantedWebhook): NewEvent[] {
  const { id, name = '', format = 'cloudevents', sealedUrl, sealedSecret } = wanted;
  const types = wanted.types ? [...new Set(wanted.types)] : null;
  const unknown = wanted.types?.findIndex((type) => !Object.hasOwn(EVENT_SCHEMAS, type)) ?? -1;
  if (unknown >= 0) {
    throw invalidRequest(`types.${unknown}`, `must be one of ${Object.keys(EVENT_SCHEMAS).sort().join(', ')}`);
  }
  if (org.all('webhooks').length >= MAX_WEBHOOKS) {
    throw invalidRequest(
      '',
      `An org has at most ${MAX_WEBHOOKS} webhooks. Delete one first: skillog webhook delete ID`,
    );
  }
  return [
    { type: 'WebhookCreated', data: { webhookId: id, name, types, format, secret: { sealedUrl, sealedSecret } } },
  ];
}

export function removeWebhook({ org }: CommandContext, id: string): NewEvent[] {
  return [{ type: 'WebhookRemoved', data: { webhookId: requireWebhook(org, id).id } }];
}

export function requireWebhook(org: OrgState, id: string): WebhookRow {
  const webhook = org.get('webhooks', id);
  if (webhook) return webhook;
  throw new Refusal('not_found', 'There is no webhook with this id. See them all: skillog webhook list');
}
