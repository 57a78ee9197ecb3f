import { type Static, Type } from '@sinclair/typebox';
import { nullable, oneOf, Time } from './building-blocks.js';

export interface NewSubscription {
  /** The other registry's base URL. */
  url: string;
  /** A member's key there; a read-only one is enough. */
  key: string;
  /** Default: all of its global skills. */
  slugs?: string[];
}

const Obstacles = (description: string) =>
  Type.Array(Type.Object({ slug: Type.String(), reason: Type.String() }), { description });

/** Everything after `skills` is as the instance that answers sees it. */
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
