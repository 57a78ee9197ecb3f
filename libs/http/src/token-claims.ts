import { WORKSPACE_ROLES, type WorkspaceRole } from '#api';
import { higherRole, isSlug, isUserId, type Login } from '#domain';

export interface ClaimNames {
  orgClaim: string;
  userClaim: string;
  rolesClaim: string;
}

/** Providers put every application's roles into one list, where a bare `admin` may be anyone's. */
const ROLE = /^\/?skillog:(?:(admin)|([a-z0-9-]+):([a-z]+))$/;

/** What the claims of a token with a good signature say. `boundOrg` is the only org that its issuer can speak for. */
export function loginOf(
  payload: Record<string, unknown>,
  boundOrg: string | undefined,
  { orgClaim, userClaim, rolesClaim }: ClaimNames,
  refuse: (reason: string) => Error,
): { org: string; login: Login } {
  const org = boundOrg ?? claimIn(payload, orgClaim);
  if (typeof org !== 'string' || !isSlug(org)) throw refuse(`its "${orgClaim}" claim is not an org's id`);
  const userId = claimIn(payload, userClaim);
  if (typeof userId !== 'string' || !isUserId(userId)) throw refuse(`its "${userClaim}" claim is not a user id`);
  if (userClaim === 'email' && String(payload.email_verified) === 'false') throw refuse('its address is not verified');

  const claimed = claimIn(payload, rolesClaim);
  const roles: unknown[] = typeof claimed === 'string' ? claimed.split(/[\s,]+/) : [claimed].flat();
  let isAdmin = false;
  const workspaceRoles = new Map<string, WorkspaceRole | undefined>();
  for (const text of roles) {
    const [, admin, workspace = '', name] = (typeof text === 'string' && ROLE.exec(text)) || [];
    const role = WORKSPACE_ROLES.find((role) => role === name);
    isAdmin ||= admin !== undefined;
    if (role) workspaceRoles.set(workspace, higherRole(role, workspaceRoles.get(workspace)));
  }
  const [issuedAt, expiresAt] = [Number(payload.iat ?? 0) * 1000, Number(payload.exp) * 1000];
  return { org, login: { userId, isAdmin, workspaceRoles, issuedAt, expiresAt } };
}

/** A name is first tried whole, since some are URLs, and then as a path such as `realm_access.roles`. */
function claimIn(payload: Record<string, unknown>, name: string): unknown {
  const own = (value: unknown, key: string): unknown =>
    typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
  return own(payload, name) ?? name.split('.').reduce(own, payload);
}
