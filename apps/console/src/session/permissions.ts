import type { Me, Review, Skill } from '#client';

// These checks only decide which controls to show. The server decides what is allowed.

export type Placement = Pick<Skill, 'scope' | 'workspaceId'> & { maintainer?: string | undefined };

export const isAdmin = (me: Me): boolean => me.role === 'admin';

/** Whether the user reads every skill and event of the org, as admins and auditors do. */
export const readsAll = (me: Me): boolean => isAdmin(me) || me.role === 'auditor';

export const canWrite = (me: Me): boolean => !me.readOnly && me.role !== 'auditor';

export const canAdminister = (me: Me): boolean => isAdmin(me) && canWrite(me);

const editedWorkspaces = (me: Me) => me.workspaces.filter(({ role }) => role !== 'viewer');

export const readsReviews = (me: Me): boolean => readsAll(me) || editedWorkspaces(me).length > 0;

export const isSamePlacement = (a: Placement, b: Placement): boolean =>
  a.scope === b.scope && a.workspaceId === b.workspaceId && a.maintainer === b.maintainer;

/** The scopes, workspaces and maintainers that this user may save a skill to, narrowest first. */
export function writablePlacements(me: Me): Placement[] {
  if (!canWrite(me)) return [];
  const workspaces = editedWorkspaces(me);
  const publishers = workspaces.filter(({ publishes }) => publishes);
  return [
    { scope: 'personal', workspaceId: null },
    ...workspaces.map(({ id }): Placement => ({ scope: 'workspace', workspaceId: id })),
    ...publishers.map(({ id }): Placement => ({ scope: 'global', workspaceId: null, maintainer: id })),
    ...(isAdmin(me) ? [{ scope: 'global', workspaceId: null } as const] : []),
  ];
}

const canWriteAt = (me: Me, place: Placement) =>
  canAdminister(me) || writablePlacements(me).some((open) => isSamePlacement(open, place));

export function canToggle(me: Me, skill: Skill): boolean {
  if (skill.origin === 'builtin' || skill.source?.enabled === false) return false;
  if (skill.ownerId !== null && skill.ownerId !== me.userId) return false;
  return canWriteAt(me, skill);
}

export const canEdit = (me: Me, skill: Skill): boolean => skill.origin === 'custom' && canToggle(me, skill);

export function canDelete(me: Me, skill: Skill): boolean {
  if (!canWrite(me) || skill.origin === 'builtin') return false;
  const isOwn = skill.origin === 'custom' && skill.createdBy === me.userId && skill.maintainer === undefined;
  return isAdmin(me) || canEdit(me, skill) || isOwn;
}

/** Where this user may put a skill, starting with where it is. Only an admin changes a maintainer. */
export function destinationsOf(me: Me, skill: Skill): Placement[] {
  const { scope, workspaceId, maintainer } = skill;
  const here = { scope, workspaceId, maintainer };
  if (!canEdit(me, skill)) return [here];
  const teamOf = (place: Placement) => place.workspaceId ?? place.maintainer;
  const team = teamOf(here);
  const role = me.workspaces.find(({ id }) => id === team)?.role;
  const mayTakeAway = team === undefined || role === 'owner' || skill.createdBy === me.userId;
  const others = writablePlacements(me)
    .filter((to) => !isSamePlacement(to, here) && (mayTakeAway || teamOf(to) === team))
    .filter((to) => isAdmin(me) || to.scope !== 'global' || scope !== 'global');
  return [here, ...others];
}

/** A read-only key sees the reviews that its user could decide. */
export const canSeeReviewsOf = (me: Me, skill: Skill): boolean =>
  readsAll(me) || canWriteAt({ ...me, readOnly: false }, skill);

export const canReject = (me: Me, review: Review): boolean => canWriteAt(me, review);

export const canWithdraw = (me: Me, review: Review): boolean => canWrite(me) && review.requestedBy === me.userId;
