import { type Static, Type } from '@sinclair/typebox';
import { choice, described, DisplayName, nullable, oneOf, optional, textThat, Time, withRule } from './fields.js';

export const WEBHOOK_FORMATS = ['cloudevents', 'slack'] as const;
export type WebhookFormat = (typeof WEBHOOK_FORMATS)[number];

/** `URL.parse` would drop or encode these, and so call another URL than the one that was given. */
const INVISIBLE = /[\s\p{Cc}\p{Cf}]/u;

const ReceiverUrl = textThat(
  'an http or https URL of at most 2000 characters, with no user, password, white space or control character',
  (text) => {
    const url = text.length <= 2000 && !INVISIBLE.test(text) ? URL.parse(text) : null;
    return url !== null && /^https?:$/.test(url.protocol) && url.username + url.password === '';
  },
);

export const NewWebhook = Type.Object({
  url: described(ReceiverUrl, 'Its host must be among those in --webhook-hosts'),
  types: optional(
    withRule(Type.Array(Type.String(), { minItems: 1, maxItems: 100 }), 'a list of 1 to 100 event types'),
    'Default: every type, but for slack not FilePartStored and UploadsDropped',
  ),
  format: optional(choice(WEBHOOK_FORMATS), 'Default: cloudevents'),
  name: optional(DisplayName, 'What it is for. The URL is never shown again'),
});
export type NewWebhook = Static<typeof NewWebhook>;

export const Webhook = Type.Object({
  id: Type.String(),
  name: Type.String(),
  types: nullable(Type.Array(Type.String())),
  format: oneOf(WEBHOOK_FORMATS),
  createdBy: Type.String(),
  createdAt: Time,
  state: oneOf(['ok', 'failing']),
  position: described(nullable(Type.Integer()), 'The `seq` of the last event that it has passed. Null if unknown'),
  behind: described(nullable(Type.Integer()), 'How many events, of any type, it has yet to pass. Null if unknown'),
  lastDeliveredAt: nullable(Time),
  lastError: described(nullable(Type.String()), 'Null once it has recovered'),
});
export type Webhook = Static<typeof Webhook>;

export const CreatedWebhook = Type.Object({
  ...Webhook.properties,
  secret: described(nullable(Type.String()), 'Shown once. It is null in the answer to a retry'),
});
export type CreatedWebhook = Static<typeof CreatedWebhook>;

export const WebhookTest = Type.Object({
  delivered: Type.Boolean(),
  status: described(nullable(Type.Integer()), "The receiver's HTTP status, if it answered"),
  error: nullable(Type.String()),
});
export type WebhookTest = Static<typeof WebhookTest>;
