import type { Scope } from '#api';

/** Where a skill lives. Its scope follows from this shape, and no shape has both ids. */
export type Placement =
  | { ownerId: string; workspaceId: null }
  | { ownerId: null; workspaceId: string }
  | { ownerId: null; workspaceId: null };

export const GLOBAL: Placement = { ownerId: null, workspaceId: null };
export const ownedBy = (ownerId: string): Placement => ({ ownerId, workspaceId: null });
export const inWorkspace = (workspaceId: string): Placement => ({ ownerId: null, workspaceId });

/** The placement alone, out of anything that has one. */
export function placementOf({ ownerId, workspaceId }: Placement): Placement {
  if (ownerId !== null) return ownedBy(ownerId);
  return workspaceId === null ? GLOBAL : inWorkspace(workspaceId);
}

export function scopeOf({ ownerId, workspaceId }: Placement): Scope {
  if (ownerId !== null) return 'personal';
  return workspaceId === null ? 'global' : 'workspace';
}

/** One text for each placement, within which a slug is unique. */
export function placementKey(placement: Placement): string {
  return `${scopeOf(placement)}:${placement.ownerId ?? placement.workspaceId ?? ''}`;
}
