import type { Skill } from '#client';
import type { Placement } from '../session/permissions.js';
import { awaitsFirstApproval } from '../skills/drafts.js';
import { Notice } from '../ui/layout.js';
import { UsageSummary } from '../usage/usage-summary.js';

export function placementTitle({ scope, workspaceId, maintainer }: Placement): string {
  if (maintainer !== undefined) return `Global, maintained by ${maintainer}`;
  if (workspaceId !== null) return `Workspace: ${workspaceId}`;
  return scope === 'global' ? 'Global: the whole org' : 'Personal: its author only';
}

/** Says who can no longer call a skill after a move. */
function lostCalls(skill: Skill, to: Placement): string | undefined {
  const { slug, scope, workspaceId } = skill;
  if (scope === 'personal' || to.scope === 'global') return undefined;
  if (to.scope === 'personal') {
    const others = workspaceId === null ? 'The rest of the org' : `The other members of ${workspaceId}`;
    return `${others} can no longer see or call /${slug}. It becomes yours alone.`;
  }
  if (to.workspaceId === workspaceId || awaitsFirstApproval(skill)) return undefined;
  return `/${slug} can no longer be called ${workspaceId === null ? `outside ${to.workspaceId}` : `in ${workspaceId}`}.`;
}

function lostEdits(skill: Skill, to: Placement): string | undefined {
  const [team, newTeam] = [skill, to].map(({ workspaceId, maintainer }) => workspaceId ?? maintainer);
  return team === undefined || team === newTeam ? undefined : `The editors of ${team} can no longer edit it.`;
}

/** Lists what people lose when a skill moves to another placement. */
export const lossesOf = (skill: Skill, to: Placement): string[] =>
  [lostCalls(skill, to), lostEdits(skill, to)].filter((loss) => loss !== undefined);

export function MoveLosses({ skill, to }: { skill: Skill; to: Placement }) {
  const losses = lossesOf(skill, to);
  if (losses.length === 0) return null;
  return (
    <Notice tone="warning">
      {losses.join(' ')}
      {lostCalls(skill, to) !== undefined && <UsageSummary skillId={skill.id} />}
    </Notice>
  );
}
