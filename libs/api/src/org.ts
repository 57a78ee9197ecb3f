import { type Static, Type } from '@sinclair/typebox';
import {
  choice,
  described,
  DisplayName,
  Instant,
  nullable,
  oneOf,
  optional,
  Slug,
  slugList,
  Time,
  UserId,
} from './fields.js';

export const TIERS = ['community', 'enterprise'] as const;
export type Tier = (typeof TIERS)[number];

export const ORG_ROLES = ['admin', 'member', 'auditor'] as const;
export type OrgRole = (typeof ORG_ROLES)[number];

export const WORKSPACE_ROLES = ['viewer', 'editor', 'owner'] as const;
export type WorkspaceRole = (typeof WORKSPACE_ROLES)[number];

export const Org = Type.Object({ id: Type.String(), tier: oneOf(TIERS), createdAt: Time });
export type Org = Static<typeof Org>;

export const NewOrg = Type.Object({
  id: Slug,
  tier: optional(choice(TIERS), 'Default: community'),
  admin: described(UserId, 'The user id of its first admin'),
});
export type NewOrg = Static<typeof NewOrg>;

export const OrgPatch = Type.Object({ tier: choice(TIERS) });
export type OrgPatch = Static<typeof OrgPatch>;

export const NewAdminKey = Type.Object({ userId: UserId });
export type NewAdminKey = Static<typeof NewAdminKey>;

const ShownOnce = Type.Union([Type.String(), Type.Null()], { description: 'Shown once: null in answer to a retry' });

export const CreatedOrg = Type.Object({ ...Org.properties, adminKey: ShownOnce });
export type CreatedOrg = Static<typeof CreatedOrg>;

export const Member = Type.Object({ userId: Type.String(), role: oneOf(ORG_ROLES) });
export type Member = Static<typeof Member>;

export const MemberSettings = Type.Object({ role: choice(ORG_ROLES) });
export type MemberSettings = Static<typeof MemberSettings>;

/** The role in the org of everyone whose login names this group. */
export const Group = Type.Object({ group: Type.String(), role: oneOf(ORG_ROLES) });
export type Group = Static<typeof Group>;

const PUBLISHES = 'Its editors can maintain global skills';

export const Workspace = Type.Object({
  id: Type.String(),
  name: Type.String(),
  publishes: optional(Type.Boolean(), `${PUBLISHES}. Absent if it was never set`),
});
export type Workspace = Static<typeof Workspace>;

export const WorkspaceSettings = Type.Object({
  name: optional(DisplayName, 'Default: the name that it has, or else its id'),
  publishes: optional(Type.Boolean(), `${PUBLISHES}. Default: as it is`),
});
export type WorkspaceSettings = Static<typeof WorkspaceSettings>;

export const WorkspaceMember = Type.Object({
  workspaceId: Type.String(),
  userId: Type.String(),
  role: oneOf(WORKSPACE_ROLES),
});
export type WorkspaceMember = Static<typeof WorkspaceMember>;

export const WorkspaceMemberSettings = Type.Object({ role: choice(WORKSPACE_ROLES) });
export type WorkspaceMemberSettings = Static<typeof WorkspaceMemberSettings>;

export const WorkspaceGroup = Type.Object({
  workspaceId: Type.String(),
  group: Type.String(),
  role: oneOf(WORKSPACE_ROLES),
});
export type WorkspaceGroup = Static<typeof WorkspaceGroup>;

/** A workspace, with the caller's role in it. */
export const OwnWorkspace = Type.Object({ ...Workspace.properties, role: oneOf(WORKSPACE_ROLES) });
export type OwnWorkspace = Static<typeof OwnWorkspace>;

export const Me = Type.Object({
  org: Type.String(),
  ...Member.properties,
  readOnly: Type.Boolean(),
  workspaces: Type.Array(OwnWorkspace),
  isMember: described(Type.Boolean(), 'False for a login that only its groups or claims admit. It can have no key'),
  keyId: nullable(described(Type.String(), 'The key of this request; null for a login')),
  maxKeyExpiry: nullable(described(Time, 'The latest `expiresAt` of a key that the caller makes for themselves')),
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
  expiresAt: nullable(Time),
  lastUsedAt: optional(nullable(Time), 'Up to a minute early. Null if no use is recorded; absent if it cannot be read'),
});
export type Key = Static<typeof Key>;

export const IssuedKey = Type.Object({ ...Key.properties, key: ShownOnce });
export type IssuedKey = Static<typeof IssuedKey>;

export const NewKey = Type.Object({
  userId: optional(UserId, 'Whose key it is. Default: the caller'),
  name: optional(DisplayName, 'Required for a service key'),
  readOnly: optional(Type.Boolean(), 'A read-only key reads and calls'),
  service: optional(Type.Boolean(), 'A key for a chat back end, which acts for the user in On-Behalf-Of'),
  guests: optional(slugList(100), 'For a service key: workspaces where non-members can call skills'),
  expiresAt: optional(Instant, "Default: never, or `maxKeyExpiry` of /api/me for the caller's own key"),
});
export type NewKey = Static<typeof NewKey>;

export const Quota = Type.Object({
  feature: Type.Literal('max_skills'),
  tier: oneOf(TIERS),
  current: Type.Integer(),
  limit: nullable(Type.Integer()),
});
export type Quota = Static<typeof Quota>;
