import { isSlug, isUserId, type OrgRole, WORKSPACE_ROLES, type WorkspaceRole } from '#api';
import { higherOrgRole, higherRole, type Login } from '#domain';

export interface ClaimRules {
  orgClaim: string;
  userClaim: string;
  rolesClaim: string;
  groupsClaim: string;
  /**
   * The allowed values of each claim. A token that matches every claim signs in a user who is not a
   * member of the org.
   */
  required: ReadonlyMap<string, readonly string[]>;
}

/**
 * Matches `skillog:admin`, `skillog:auditor` and `skillog:WORKSPACE:ROLE`. The prefix is needed because providers put
 * the roles of all applications into one list. Keycloak puts a slash before a group.
 */
const ROLE = /^\/?skillog:(?:(admin|auditor)|([a-z0-9-]+):([a-z]+))$/;

const VERIFIED: readonly unknown[] = [true, 'true', 'True', 1, '1'];

/**
 * Reads the org, user, roles and groups from a verified token. If the issuer is bound to an org, `boundOrg`
 * is used and the org claim is ignored.
 */
export function loginOf(
  payload: Record<string, unknown>,
  boundOrg: string | undefined,
  { orgClaim, userClaim, rolesClaim, groupsClaim, required }: ClaimRules,
  refuse: (reason: string) => Error,
): { org: string; login: Login } {
  const org = boundOrg ?? claimIn(payload, orgClaim);
  if (typeof org !== 'string' || !isSlug(org)) throw refuse(`its "${orgClaim}" claim is not an org's id`);
  const userId = claimIn(payload, userClaim);
  if (userId === undefined) throw refuse(`it has no "${userClaim}" claim, which the provider must put into the token`);
  if (typeof userId !== 'string' || !isUserId(userId)) throw refuse(`its "${userClaim}" claim is not a user id`);
  if (!isVerified(payload, userClaim)) throw refuse('its address is not verified, by "email_verified" or "xms_edov"');

  const claimed = claimIn(payload, rolesClaim);
  const roles: unknown[] = typeof claimed === 'string' ? claimed.split(/[\s,]+/) : [claimed].flat();
  let orgRole: OrgRole | undefined;
  const workspaceRoles = new Map<string, WorkspaceRole | undefined>();
  for (const text of roles) {
    const [, inOrg, workspace = '', name] = (typeof text === 'string' && ROLE.exec(text)) || [];
    const role = WORKSPACE_ROLES.find((role) => role === name);
    orgRole = higherOrgRole(orgRole, inOrg as OrgRole | undefined);
    if (role) workspaceRoles.set(workspace, higherRole(role, workspaceRoles.get(workspace)));
  }
  // A group's name may hold spaces and commas, so a claim that is text names one group.
  const groups = new Set([claimIn(payload, groupsClaim)].flat().filter((group) => typeof group === 'string'));
  const meetsRequirements =
    required.size > 0 && [...required].every(([name, values]) => hasValue(payload, name, values));
  const issuedAt = typeof payload.iat === 'number' ? payload.iat * 1000 : undefined;
  const expiresAt = Number(payload.exp) * 1000;
  return { org, login: { userId, orgRole, workspaceRoles, groups, meetsRequirements, issuedAt, expiresAt } };
}

/** Whether the claim has one of these values, or is a list that holds one. */
function hasValue(payload: Record<string, unknown>, name: string, values: readonly string[]): boolean {
  const claimed = [claimIn(payload, name)].flat().filter((value) => value !== undefined && typeof value !== 'object');
  return isVerified(payload, name) && claimed.some((value) => values.includes(String(value)));
}

/**
 * Many providers let users enter any address, so a claim such as `email` or
 * `https://example.com/email` counts only if the token says that it was verified. Microsoft
 * Entra says so in `xms_edov`. Some providers send the flag as text.
 */
function isVerified(payload: Record<string, unknown>, name: string): boolean {
  if (!/(?:^|[./:])email$/.test(name)) return true;
  const flag = claimIn(payload, `${name}_verified`) ?? payload.email_verified ?? payload.xms_edov;
  return VERIFIED.includes(flag);
}

/**
 * Finds a claim by its whole name, which may be a URL with dots in it, or else by a dotted path
 * such as `realm_access.roles`.
 */
function claimIn(payload: Record<string, unknown>, name: string): unknown {
  const own = (value: unknown, key: string): unknown =>
    typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
  return own(payload, name) ?? name.split('.').reduce(own, payload);
}
