import { type Static, Type } from '@sinclair/typebox';
import { described, nullable, oneOf, optional, slugList, textThat, Time } from './fields.js';

/** The URL goes into the journal and to every member, so it must hold no password or token. */
const BaseUrl = textThat('an http or https URL with no user, query or fragment', (text) => {
  const url = text.length <= 2000 ? URL.parse(text) : null;
  return url !== null && /^https?:$/.test(url.protocol) && url.username + url.password + url.search + url.hash === '';
});
const BearerKey = textThat('a key', (text) => /^[!-~][ -~]{0,999}$/.test(text));

export const NewSubscription = Type.Object({
  url: described(BaseUrl, "The other registry's base URL"),
  key: described(BearerKey, "A member's key there; a read-only one is enough"),
  slugs: optional(slugList(1000), 'Default: all of its global skills'),
});
export type NewSubscription = Static<typeof NewSubscription>;

export const PublisherFilter = Type.Object({ url: optional(BaseUrl, 'Only the subscriptions to this registry') });
export type PublisherFilter = Static<typeof PublisherFilter>;

const Obstacles = (description: string) =>
  Type.Array(Type.Object({ slug: Type.String(), reason: Type.String() }), { description });

/** Each registry instance follows by itself, so the fields from `state` on can differ. */
export const Subscription = Type.Object({
  id: Type.String(),
  url: Type.String(),
  org: Type.String({ description: "The publisher's org" }),
  slugs: nullable(Type.Array(Type.String())),
  createdAt: Time,
  skills: Type.Integer({ description: 'How many have arrived' }),
  state: oneOf(['syncing', 'following', 'failing']),
  lag: Type.Number({ description: '0 while following; otherwise the seconds since it last was, or since it began' }),
  lastSyncAt: nullable(Time),
  lastError: Type.Union([Type.String(), Type.Null()], { description: 'Null once it has recovered' }),
  clashes: Obstacles('Skills whose slug is taken here'),
  refused: Obstacles("Skills whose published version breaks this registry's rules"),
});
export type Subscription = Static<typeof Subscription>;
