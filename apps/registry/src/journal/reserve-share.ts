import { WORKSPACE_ROLES, type WorkspaceRole } from '#api';
import { type EventType, type NewEvent, type OrgState, workspaceGroupKey, workspaceMemberKey } from '#domain';

/**
 * How far each kind of command may go into the reserve of a full disk. The steps keep one member who deletes all their
 * skills, or revokes thousands of their own keys, from using up the room that an admin needs to remove them.
 */
const SHARES = { ordinary: 0, deletion: 0.5, revocation: 0.75, adminRevocation: 1 };

const DELETIONS: readonly EventType[] = [
  'SkillTombstoned',
  'SkillErased',
  'LabelRemoved',
  'ReviewWithdrawn',
  'SubscriptionRemoved',
];

/** The share of the reserve for a command's events, judged on the org before them. It is 0 unless they only take away. */
export function reserveShareOf(org: OrgState, actor: string, events: readonly NewEvent[]): number {
  const rest = events.filter(({ type }) => !DELETIONS.includes(type));
  if (!rest.every((event) => takesAccessAway(org, event))) return SHARES.ordinary;
  if (rest.length === 0) return SHARES.deletion;
  return org.get('members', actor)?.role === 'admin' ? SHARES.adminRevocation : SHARES.revocation;
}

const REMOVALS: readonly EventType[] = [
  'KeyRevoked',
  'CatalogRemoved',
  'WebhookRemoved',
  'MemberRemoved',
  'WorkspaceMemberRemoved',
  'GroupRemoved',
  'WorkspaceGroupRemoved',
];

const isLower = (role: WorkspaceRole, before: { role: WorkspaceRole } | undefined) =>
  before !== undefined && WORKSPACE_ROLES.indexOf(role) < WORKSPACE_ROLES.indexOf(before.role);

function takesAccessAway(org: OrgState, { type, data }: NewEvent): boolean {
  if (type === 'MemberSet') return data.role === 'member' && org.get('members', data.userId)?.role === 'admin';
  if (type === 'AuditorSet') return org.get('members', data.userId)?.role === 'admin';
  if (type === 'GroupSet') return data.role !== 'admin' && org.get('groups', data.group)?.role === 'admin';
  if (type === 'WorkspacePublishingSet') return !data.publishes;
  if (type === 'WorkspaceMemberSet') {
    return isLower(data.role, org.get('workspaceMembers', workspaceMemberKey(data.workspaceId, data.userId)));
  }
  if (type === 'WorkspaceGroupSet') {
    return isLower(data.role, org.get('workspaceGroups', workspaceGroupKey(data.workspaceId, data.group)));
  }
  return REMOVALS.includes(type);
}
