import { type Static, Type } from '@sinclair/typebox';
import { nullable, oneOf, Time } from './building-blocks.js';

export const TIERS = ['community', 'enterprise'] as const;
export type Tier = (typeof TIERS)[number];

export const ORG_ROLES = ['admin', 'member'] as const;
export type OrgRole = (typeof ORG_ROLES)[number];

export const WORKSPACE_ROLES = ['viewer', 'editor', 'owner'] as const;
export type WorkspaceRole = (typeof WORKSPACE_ROLES)[number];

export const Org = Type.Object({ id: Type.String(), tier: oneOf(TIERS), createdAt: Time });
export type Org = Static<typeof Org>;

const ShownOnce = Type.Union([Type.String(), Type.Null()], { description: 'Shown once: null in answer to a retry' });

export const CreatedOrg = Type.Object({ ...Org.properties, adminKey: ShownOnce });
export type CreatedOrg = Static<typeof CreatedOrg>;

export const Member = Type.Object({ userId: Type.String(), role: oneOf(ORG_ROLES) });
export type Member = Static<typeof Member>;

export const Workspace = Type.Object({ id: Type.String(), name: Type.String() });
export type Workspace = Static<typeof Workspace>;

export const WorkspaceMember = Type.Object({
  workspaceId: Type.String(),
  userId: Type.String(),
  role: oneOf(WORKSPACE_ROLES),
});
export type WorkspaceMember = Static<typeof WorkspaceMember>;

/** A workspace, with the caller's role in it. */
export const OwnWorkspace = Type.Object({ ...Workspace.properties, role: oneOf(WORKSPACE_ROLES) });
export type OwnWorkspace = Static<typeof OwnWorkspace>;

export const Me = Type.Object({
  org: Type.String(),
  ...Member.properties,
  readOnly: Type.Boolean(),
  workspaces: Type.Array(OwnWorkspace),
});
export type Me = Static<typeof Me>;

export const Key = Type.Object({
  id: Type.String(),
  name: Type.String(),
  service: Type.Boolean(),
  userId: nullable(Type.String()),
  readOnly: Type.Boolean(),
  guests: Type.Array(Type.String()),
  createdBy: Type.String(),
  createdAt: Time,
});
export type Key = Static<typeof Key>;

export const IssuedKey = Type.Object({ ...Key.properties, key: ShownOnce });
export type IssuedKey = Static<typeof IssuedKey>;

export type NewKey =
  | { service?: false; /** Default: the caller. */ userId?: string; name?: string; readOnly?: boolean }
  | { service: true; name: string; guests?: string[]; readOnly?: boolean };

export const Quota = Type.Object({
  feature: Type.Literal('max_skills'),
  tier: oneOf(TIERS),
  current: Type.Integer(),
  limit: nullable(Type.Integer()),
});
export type Quota = Static<typeof Quota>;
