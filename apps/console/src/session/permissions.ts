import type { Me, Skill } from '#client';

// These checks only decide which controls to show. The server decides what is allowed.

export type Placement = Pick<Skill, 'scope' | 'workspaceId'>;

export const isAdmin = (me: Me): boolean => me.role === 'admin';

export const canAdminister = (me: Me): boolean => isAdmin(me) && !me.readOnly;

/** The scopes and workspaces that this user may save a skill to, narrowest first. */
export function writablePlacements(me: Me): Placement[] {
  if (me.readOnly) return [];
  const workspaces = me.workspaces.filter(({ role }) => role !== 'viewer');
  return [
    { scope: 'personal', workspaceId: null },
    ...workspaces.map(({ id }): Placement => ({ scope: 'workspace', workspaceId: id })),
    ...(isAdmin(me) ? [{ scope: 'global', workspaceId: null } as const] : []),
  ];
}

export function canToggle(me: Me, skill: Skill): boolean {
  if (skill.origin === 'builtin' || skill.source?.enabled === false) return false;
  if (skill.ownerId !== null && skill.ownerId !== me.userId) return false;
  return writablePlacements(me).some((open) => open.scope === skill.scope && open.workspaceId === skill.workspaceId);
}

export const canEdit = (me: Me, skill: Skill): boolean => skill.origin === 'custom' && canToggle(me, skill);

export function canDelete(me: Me, skill: Skill): boolean {
  if (me.readOnly || skill.origin === 'builtin') return false;
  return isAdmin(me) || canEdit(me, skill) || (skill.origin === 'custom' && skill.createdBy === me.userId);
}

export function canMove(me: Me, skill: Skill): boolean {
  if (!canEdit(me, skill)) return false;
  const role = me.workspaces.find(({ id }) => id === skill.workspaceId)?.role;
  return skill.workspaceId === null || role === 'owner' || skill.createdBy === me.userId;
}
