import { useQuery } from '@tanstack/react-query';
import type { PaletteItem, Skill } from '#client';
import { useSession } from '../session/session.js';
import { awaitsFirstApproval } from '../skills/drafts.js';

export interface CallCheck {
  /** Undefined if there was no workspace to check. */
  workspaceId: string | undefined;
  /** The skill that the slug calls there, which may be another one. */
  called: PaletteItem | undefined;
  /** Why the slug does not call this skill, as a sentence without its full stop. Undefined if it does. */
  obstacle: string | undefined;
}

/** The user's workspaces that a skill is meant for. */
export function useWorkspacesFor({ workspaceId }: Skill): string[] {
  const ids = useSession().me.workspaces.map(({ id }) => id);
  return ids.filter((id) => id === (workspaceId ?? id));
}

/**
 * Finds the first of `workspaceIds` in which the skill's slug calls this very skill for this user, or says
 * why there is none. A call names only a slug, so the server's palette must tell which skill it gets.
 */
export function useCallCheck(skill: Skill, isDeleted: boolean, workspaceIds: string[]) {
  const { api, me } = useSession();
  const { id, slug, enabled, ownerId } = skill;

  function obstacleEverywhere(): string | undefined {
    if (isDeleted) return 'This skill is deleted';
    if (!enabled) return 'This skill is disabled';
    if (awaitsFirstApproval(skill)) return 'This skill is not approved yet';
    return ownerId === null || ownerId === me.userId ? undefined : `This skill is personal to ${ownerId}`;
  }

  async function checkIn(workspaceId: string): Promise<CallCheck> {
    const { items } = await api.calls.palette(workspaceId, { q: slug, pageSize: 1 }).page();
    const called = items.find((item) => item.slug === slug);
    if (called?.id === id) return { workspaceId, called, obstacle: undefined };
    const isShadowed = called !== undefined && workspaceId === (skill.workspaceId ?? workspaceId);
    const here = isShadowed ? 'This skill is shadowed' : `This skill cannot be called in ${workspaceId}`;
    return { workspaceId, called, obstacle: obstacleEverywhere() ?? here };
  }

  async function check(): Promise<CallCheck> {
    let first: CallCheck | undefined;
    for (const workspaceId of workspaceIds) {
      const found = await checkIn(workspaceId);
      if (found.obstacle === undefined) return found;
      first ??= found;
      // Only a workspace's own skill is in the way in one workspace and not in the next.
      if (found.called?.scope !== 'workspace') break;
    }
    const obstacle = obstacleEverywhere() ?? 'You are in no workspace that has this skill';
    return first ?? { workspaceId: undefined, called: undefined, obstacle };
  }

  const queryKey = ['call-check', id, skill.version, obstacleEverywhere(), workspaceIds];
  return useQuery({ queryKey, queryFn: check, gcTime: 0 });
}

/** Ends a sentence such as "…so a call runs". */
export const whatRunsInstead = ({ called }: CallCheck): string =>
  called ? `the ${called.scope} /${called.slug} instead` : 'nothing';
