import type { SavedSkill, Skill, Warning } from '#api';
import { adviseOn } from '#call';
import * as domain from '#domain';
import type { MemberContext } from '../access/request-context.js';

/** Answers with the version that the command wrote, or with the current one if it wrote none. */
export async function save(
  ctx: MemberContext,
  id: string,
  decide: (context: domain.CommandContext) => domain.NewEvent[],
): Promise<SavedSkill> {
  const { view, content, pending } = await ctx.write(decide, (events, { org, caller }) => {
    const written = events.find(domain.isVersionEvent);
    const skill = written ? domain.skillOf(domain.requireUnerased(written)) : domain.visibleSkill(org, caller, id);
    return { view: domain.viewSkill(org, skill), content: skill.content, pending: reviewWarnings(org, skill) };
  });
  return tagged(ctx, { ...view, warnings: [...pending, ...adviseOn(content)] });
}

function reviewWarnings(org: domain.OrgState, skill: domain.SkillRow): Warning[] {
  const isUncallable = domain.awaitsApproval(org, skill);
  if (!isUncallable && domain.isApproved(org, skill, skill.version)) return [];
  const effect = isUncallable ? `/${skill.slug} cannot be called` : `Callers do not get version ${skill.version}`;
  return [{ code: 'review_required', message: `${effect} until a review approves it` }];
}

export function tagged<T extends Skill>(ctx: MemberContext, skill: T): T {
  ctx.tag(skill.version);
  return skill;
}
