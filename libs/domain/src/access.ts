import { invalidRequest, type OrgRole, type OwnWorkspace, Refusal, type WorkspaceRole } from '#api';
import { admit, higherOrgRole, higherRole, type Login } from './logins.js';
import type { OrgState } from './org-state.js';
import { type KeyRow, workspaceMemberKey } from './rows.js';
import { knownUserId } from './users.js';

/** Who a request says that it is from, before that is checked against the org's state. */
export interface Claim {
  org: string;
  keyHash: string;
  onBehalfOf: string | undefined;
  /** Set if the bearer is a token whose signature has been checked. */
  login?: Login;
}

/** The rights that a request's key has. A login is given the same shape. */
export type Credential = Pick<KeyRow, 'id' | 'userId' | 'readOnly' | 'guests' | 'expiresAt'> & { login?: Login };

/** When the key or the token expires, in milliseconds since 1970. */
export const expiryOf = ({ login, expiresAt }: Credential): number =>
  login?.expiresAt ?? (expiresAt === undefined ? Infinity : Date.parse(expiresAt));

export interface Caller {
  userId: string;
  /** A guest is a service key's user who is not a member. A service key never acts as an admin or an auditor. */
  role: OrgRole | 'guest';
  key: Credential;
}

/**
 * Who may use a route. Each level includes those before it: `auditor` adds auditors to admins, `member`
 * is any member with their own key, `author` adds a service key that acts for one, and `caller` adds guests.
 */
export type Audience = 'admin' | 'auditor' | 'member' | 'author' | 'caller';

/** Whether the caller may read all of the org's skills and history, personal ones included. */
export const readsAll = ({ role }: Caller): boolean => role === 'admin' || role === 'auditor';

export interface Permission {
  audience: Audience;
  writes: boolean;
  /** The route ends a leaked key's access, so it has a rate limit that the key cannot use up. */
  revokes?: boolean;
}

/** Refuses every request to a halted org, because its rows may lack a revocation. */
export function requireRunning(org: OrgState): void {
  const status = org.get('status');
  if (status === undefined) return;
  throw status.halt === 'unsupported'
    ? new Refusal('unavailable', `This org needs a newer Skillog: ${status.reason}. Ask the operator to upgrade.`)
    : new Refusal('journal_broken', `This org's journal is broken: ${status.reason}. Tell the operator.`);
}

export function requireKey(org: OrgState, claim: Claim): Credential {
  requireRunning(org);
  if (claim.login) {
    const login = admit(org, claim.login);
    return { id: `login ${org.id} ${login.userId}`, userId: login.userId, readOnly: false, guests: [], login };
  }
  const key = org.keyWithHash(claim.keyHash);
  if (key === undefined) {
    throw new Refusal('unauthenticated', 'This key is unknown or revoked. An admin can make one: skillog key create');
  }
  if (key.expiresAt !== undefined && expiryOf(key) <= Date.now()) {
    throw new Refusal(
      'unauthenticated',
      `This key expired at ${key.expiresAt}. An admin can make one: skillog key create`,
    );
  }
  return key;
}

/** Says who is calling, or refuses them. */
export const authorize = (org: OrgState, claim: Claim, permission: Permission): Caller =>
  authorizeKey(org, requireKey(org, claim), claim.onBehalfOf, permission);

/** The same, for a key or a login that `requireKey` has accepted. */
export function authorizeKey(
  org: OrgState,
  key: Credential,
  onBehalfOf: string | undefined,
  { audience, writes, revokes }: Permission,
): Caller {
  if (writes && key.readOnly) throw new Refusal('forbidden', 'This key is read-only. Use one that can write.');
  const caller = key.userId === null ? actFor(org, key, onBehalfOf, audience) : actAs(org, key, key.userId, onBehalfOf);
  if (audience === 'admin' && caller.role !== 'admin') throw new Refusal('forbidden', 'Only an org admin can do this.');
  if (audience === 'auditor' && !readsAll(caller)) {
    throw new Refusal('forbidden', 'Only an org admin or an auditor can do this.');
  }
  if (writes && !revokes && isAuditor(org, caller)) throw new Refusal('forbidden', 'An auditor changes nothing.');
  return caller;
}

/** This is also true of a service key that acts for an auditor, though it reads only what a member does. */
export const isAuditor = (org: OrgState, { userId, role }: Caller): boolean =>
  role === 'auditor' || (role === 'member' && org.get('members', userId)?.role === 'auditor');

function actAs(org: OrgState, key: Credential, userId: string, named: string | undefined): Caller {
  if (named !== undefined && knownUserId(org, named) !== userId) {
    throw new Refusal('forbidden', 'Only a service key can act for another user. Leave out On-Behalf-Of.');
  }
  return { userId, role: higherOrgRole(org.get('members', userId)?.role, key.login?.orgRole) ?? 'member', key };
}

function actFor(org: OrgState, key: Credential, named: string | undefined, audience: Audience): Caller {
  if (audience !== 'author' && audience !== 'caller') {
    throw new Refusal('forbidden', "A service key works on skill and invocation routes only. Use a member's key.");
  }
  if (named === undefined) {
    throw invalidRequest('On-Behalf-Of', 'a service key must name the user that it acts for in this header');
  }
  const userId = knownUserId(org, named);
  if (org.get('members', userId)) return { userId, role: 'member', key };
  if (audience === 'caller' && key.guests.length > 0) return { userId, role: 'guest', key };
  throw new Refusal('forbidden', 'That user is not a member. An admin can add them: skillog member add USER');
}

/** Undefined when the caller cannot see the workspace. */
export function roleIn(org: OrgState, caller: Caller, workspaceId: string): WorkspaceRole | undefined {
  if (!org.get('workspaces', workspaceId)) return undefined;
  if (caller.role === 'admin') return 'owner';
  if (caller.role === 'auditor') return 'viewer';
  if (caller.role === 'guest') return caller.key.guests.includes(workspaceId) ? 'viewer' : undefined;
  const given = org.get('workspaceMembers', workspaceMemberKey(workspaceId, caller.userId))?.role;
  const role = higherRole(given, caller.key.login?.workspaceRoles.get(workspaceId));
  return role && isAuditor(org, caller) ? 'viewer' : role;
}

export function requireWorkspace(org: OrgState, caller: Caller, workspaceId: string): WorkspaceRole {
  const role = roleIn(org, caller, workspaceId);
  if (role !== undefined) return role;
  throw noSuchWorkspace();
}

export function noSuchWorkspace(): Refusal {
  return new Refusal(
    'not_found',
    'There is no such workspace, or you are not in it. See yours: skillog workspace list',
  );
}

export function workspacesOf(org: OrgState, caller: Caller): OwnWorkspace[] {
  return org.all('workspaces').flatMap((workspace) => {
    const role = roleIn(org, caller, workspace.id);
    return role === undefined ? [] : { ...workspace, role };
  });
}
