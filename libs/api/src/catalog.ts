import { type Static, Type } from '@sinclair/typebox';
import { DisplayName, optional, Slug, Time } from './fields.js';

export const NewCatalog = Type.Object({ workspaceId: Slug, name: optional(DisplayName, 'What it is for') });
export type NewCatalog = Static<typeof NewCatalog>;

/** An address at which installers that send no key find a workspace's skills. */
export const Catalog = Type.Object({
  id: Type.String(),
  workspaceId: Type.String(),
  name: Type.String(),
  createdBy: Type.String(),
  createdAt: Time,
});
export type Catalog = Static<typeof Catalog>;

export const CreatedCatalog = Type.Object({
  ...Catalog.properties,
  url: Type.Union([Type.String(), Type.Null()], { description: 'Shown once. It is null in the answer to a retry' }),
});
export type CreatedCatalog = Static<typeof CreatedCatalog>;
