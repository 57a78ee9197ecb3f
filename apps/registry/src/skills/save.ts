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
    const pending = reviewWarnings(org, skill, written !== undefined && !domain.keepsContent(written));
    return { view: domain.viewSkill(org, skill), content: skill.content, pending };
  });
  return tagged(ctx, { ...view, warnings: [...pending, ...adviseOn(content)] });
}

/** Warns if a rule keeps the skill from being called, or holds back content that this write changed. */
function reviewWarnings(org: domain.OrgState, skill: domain.SkillRow, changesContent: boolean): Warning[] {
  const warning = (message: string) => [{ code: 'review_required', message }];
  const served = domain.calledVersion(org, skill);
  if (served === undefined) {
    const approved = domain.approvedVersions(org, skill).at(-1);
    const relabel = approved === undefined ? '' : `, or live is set to version ${approved}, which is approved`;
    return warning(`/${skill.slug} cannot be called until a review approves it${relabel}`);
  }
  if (!changesContent || domain.approvalsNeeded(org, skill) === 0) return [];
  const isServed = domain.digestOf(served.content) === domain.digestOf(skill.content);
  return isServed ? [] : warning(`Callers do not get version ${skill.version} until a review approves it`);
}

export function tagged<T extends Skill>(ctx: MemberContext, skill: T): T {
  ctx.tag(skill.version);
  return skill;
}
