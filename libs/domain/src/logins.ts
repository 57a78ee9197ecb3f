// Who a verified token lets into an org, and with which roles.
import { type OrgRole, Refusal, WORKSPACE_ROLES, type WorkspaceRole } from '#api';
import type { OrgState } from './org-state.js';
import { knownUserId, lastRemovalOf } from './users.js';

/** What an identity provider vouches for. Times are in milliseconds since 1970. */
export interface Login {
  userId: string;
  orgRole: OrgRole | undefined;
  workspaceRoles: ReadonlyMap<string, WorkspaceRole | undefined>;
  groups: ReadonlySet<string>;
  /** The token has the claims that the operator requires of users without membership or role. */
  meetsRequirements: boolean;
  issuedAt: number | undefined;
  expiresAt: number;
}

/** An auditor ranks above a member, so that whoever reads everything without being an admin changes nothing. */
const ORG_RANKS: readonly OrgRole[] = ['member', 'auditor', 'admin'];

export const higherOrgRole = (a: OrgRole | undefined, b: OrgRole | undefined): OrgRole | undefined =>
  ORG_RANKS.findLast((role) => role === a || role === b);

export const higherRole = (a: WorkspaceRole | undefined, b: WorkspaceRole | undefined): WorkspaceRole | undefined =>
  WORKSPACE_ROLES.findLast((role) => role === a || role === b);

/** Refuses the login, or returns it with the id that the org knows its user by, and with its groups' roles. */
export function admit(org: OrgState, claimed: Login): Login {
  if (!org.get('org')) throw new Refusal('unauthenticated', 'This token is for an org that does not exist here.');
  const login = { ...claimed, ...rolesWithGroups(org, claimed), userId: knownUserId(org, claimed.userId) };
  if (isFromBeforeRemoval(org, login)) {
    throw new Refusal('unauthenticated', 'This token is from before its user was removed from the org. Get a new one.');
  }
  const hasRole =
    login.orgRole !== undefined || [...login.workspaceRoles.keys()].some((id) => org.get('workspaces', id));
  if (org.get('members', login.userId) || hasRole || login.meetsRequirements) return login;
  const groups = login.groups.size > 0 ? 'is in no group that has a role' : 'the token names no groups';
  throw new Refusal(
    'forbidden',
    `This token's user, ${login.userId}, is not a member, and ${groups}. An admin can add them: skillog member add USER`,
  );
}

function rolesWithGroups(org: OrgState, login: Login): Pick<Login, 'orgRole' | 'workspaceRoles'> {
  if (login.groups.size === 0) return login;
  const isTheirs = ({ group }: { group: string }) => login.groups.has(group);
  const orgRoles = org
    .all('groups')
    .filter(isTheirs)
    .map(({ role }) => role);
  const workspaceRoles = new Map(login.workspaceRoles);
  for (const { workspaceId, role } of org.all('workspaceGroups').filter(isTheirs)) {
    workspaceRoles.set(workspaceId, higherRole(role, workspaceRoles.get(workspaceId)));
  }
  return { orgRole: orgRoles.reduce(higherOrgRole, login.orgRole), workspaceRoles };
}

/** A removal ends the tokens that the member held, as it ends their keys. */
function isFromBeforeRemoval(org: OrgState, { userId, issuedAt, expiresAt }: Login): boolean {
  const removal = lastRemovalOf(org, userId);
  if (removal === undefined) return false;
  // A removal that a wrong clock dated in the future must not refuse every token until that day.
  const back = org.get('timeWentBack');
  const time = Date.parse(back && back.seq > removal.seq && back.time < removal.time ? back.time : removal.time);
  if (!org.get('members', userId)) return (issuedAt ?? 0) <= time;
  // For a user who was added again, only a token that is surely older is refused. Its issue time is
  // in whole seconds or absent, and a removal dated after a valid token's expiry has a wrong time.
  return issuedAt !== undefined && issuedAt + 1000 <= time && time < expiresAt;
}
