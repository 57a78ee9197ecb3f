import { Refusal } from '#api';
import { type Caller, readsAll, requireWorkspace, roleIn } from './access.js';
import type { OrgState } from './org-state.js';
import { type Home, type Placement, placementKey, teamOf } from './placement.js';
import type { SkillRow } from './rows.js';
import { isCreatorOf, owns } from './users.js';

export function canSee(org: OrgState, caller: Caller, { ownerId, workspaceId }: Placement): boolean {
  if (ownerId !== null) return readsAll(caller) || owns(org, caller.userId, ownerId);
  return workspaceId === null || roleIn(org, caller, workspaceId) !== undefined;
}

/** A skill that is hidden, deleted or unknown gets the same refusal, so that none is revealed. */
export function noSuchSkill(): Refusal {
  return new Refusal('not_found', 'There is no such skill, or it is not available to you. See yours: skillog list');
}

export function visibleSkill(org: OrgState, caller: Caller, id: string): SkillRow {
  const skill = org.get('skills', id);
  if (skill === undefined || !canSee(org, caller, skill)) throw noSuchSkill();
  return skill;
}

/** The right to create a skill in a place is also the right to edit the skills there. */
export function isAuthorAt(org: OrgState, caller: Caller, home: Home): boolean {
  if (home.ownerId !== null) return owns(org, caller.userId, home.ownerId);
  if (caller.role === 'admin') return true;
  const team = teamOf(home);
  if (team === undefined || (team === home.maintainer && !org.get('workspaces', team)?.publishes)) return false;
  return (roleIn(org, caller, team) ?? 'viewer') !== 'viewer';
}

export function requireAuthorAt(org: OrgState, caller: Caller, home: Home): void {
  if (home.workspaceId !== null) requireWorkspace(org, caller, home.workspaceId);
  if (!isAuthorAt(org, caller, home)) throw new Refusal('forbidden', whoCanEdit(home));
}

function whoCanEdit({ ownerId, workspaceId, maintainer }: Home): string {
  if (ownerId !== null) return 'Only its author can edit a personal skill.';
  if (workspaceId !== null) return "A viewer cannot change a workspace's skills. Ask an owner for the editor role.";
  return maintainer === undefined
    ? 'Only an org admin can change global skills that no workspace maintains. ' +
        'Name a workspace that publishes as the maintainer, or use a personal or workspace scope.'
    : `Only org admins, and the editors of ${maintainer} while it publishes, can change the skills that it maintains.`;
}

/**
 * A move needs the right to write in both places. Taking a skill away from a team needs more than
 * an editor's role, and an admin can undo it: they may move anyone's personal skill back to where
 * it was last shared.
 */
export function requireMover(org: OrgState, caller: Caller, skill: SkillRow, to: Home): void {
  const before = org.get('sharedBefore', skill.id);
  if (caller.role === 'admin' && before && skill.ownerId !== caller.userId) {
    if (placementKey(before) === placementKey(to)) return;
    const place = before.workspaceId === null ? 'the global scope' : `the workspace ${before.workspaceId}`;
    throw new Refusal('forbidden', `An admin can only move this personal skill back to ${place}, where it was shared.`);
  }
  requireAuthorAt(org, caller, skill);
  requireAuthorAt(org, caller, to);
  if (placementKey(skill) === placementKey(to) && caller.role !== 'admin') {
    throw new Refusal('forbidden', 'Only an org admin can hand a skill to another maintainer.');
  }
  const team = teamOf(skill);
  if (team === undefined || team === teamOf(to) || isCreatorOf(org, caller.userId, skill)) return;
  if (roleIn(org, caller, team) === 'owner') return;
  const detail = "Only its creator, the workspace's owners and org admins can move a skill out of a workspace.";
  throw new Refusal('forbidden', detail);
}

/**
 * A creator may delete a skill even out of their sight, unless it is someone's personal one, or the
 * whole org gets it from a team that they are not an editor of.
 */
export function isOwnToDelete(org: OrgState, caller: Caller, skill: SkillRow): boolean {
  if (skill.ownerId !== null) return owns(org, caller.userId, skill.ownerId);
  return isCreatorOf(org, caller.userId, skill) && (skill.maintainer === undefined || isAuthorAt(org, caller, skill));
}
