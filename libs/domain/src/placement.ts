import type { Scope } from '#api';

/** Where a skill lives: with its owner, in a workspace or, if both ids are null, globally. */
export type Placement =
  | { ownerId: string; workspaceId: null }
  | { ownerId: null; workspaceId: string }
  | { ownerId: null; workspaceId: null };

/** A placement and, for a global skill, the workspace that maintains it. It decides who edits, and under which rule. */
export type Home = Placement & { maintainer?: string | undefined };

export const GLOBAL: Placement = { ownerId: null, workspaceId: null };
export const ownedBy = (ownerId: string): Placement => ({ ownerId, workspaceId: null });
export const inWorkspace = (workspaceId: string): Placement => ({ ownerId: null, workspaceId });

/** Copies the placement out of a skill or an event, without the other fields. */
export function placementOf({ ownerId, workspaceId }: Placement): Placement {
  if (ownerId !== null) return ownedBy(ownerId);
  return workspaceId === null ? GLOBAL : inWorkspace(workspaceId);
}

export const homeOf = (home: Home): Home => ({ ...placementOf(home), maintainer: home.maintainer });

/** The workspace whose editors can edit the skills here, if there is one. */
export const teamOf = ({ workspaceId, maintainer }: Home): string | undefined => workspaceId ?? maintainer;

export function scopeOf({ ownerId, workspaceId }: Placement): Scope {
  if (ownerId !== null) return 'personal';
  return workspaceId === null ? 'global' : 'workspace';
}

/** A placement as a map key, such as `workspace:general`. A slug is unique within one placement. */
export function placementKey(placement: Placement): string {
  return `${scopeOf(placement)}:${placement.ownerId ?? placement.workspaceId ?? ''}`;
}
