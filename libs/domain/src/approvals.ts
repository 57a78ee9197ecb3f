// What review rules let through. While a skill is under a rule, each of its labels names an approved
// version, and a call without a label gets `live` or nothing. Every decision keeps that true, so a
// call has no approval to look up.
import type { OrgState } from './org-state.js';
import type { Home } from './placement.js';
import { ONLY, type ReviewRow, type SkillRow } from './rows.js';

/** The approvals that the rule of a workspace asks for, or the global rule if `workspaceId` is null. */
export const ruleOf = (org: OrgState, workspaceId: string | null): number =>
  org.get('reviewRules', workspaceId ?? ONLY)?.approvals ?? 0;

/** How many approvals a skill needs here. A maintained skill is under the stricter of two rules. */
export function approvalsNeeded(org: OrgState, { ownerId, workspaceId, maintainer }: Home): number {
  if (ownerId !== null) return 0;
  return Math.max(ruleOf(org, workspaceId), maintainer === undefined ? 0 : ruleOf(org, maintainer));
}

/**
 * The strictest rule that a version has met. A labelled version meets the rule that its skill is under
 * now, which is how what was labelled when a rule was set counts as approved.
 */
export function approvalsOf(org: OrgState, skillId: string, version: number): number {
  const recorded = org.get('approvals', skillId)?.byVersion[version] ?? 0;
  const skill = org.get('skills', skillId);
  const isLabelled = [...org.labelsOf(skillId).values()].some((label) => label.version === version);
  return skill && isLabelled ? Math.max(recorded, approvalsNeeded(org, skill)) : recorded;
}

/** Whether a version may be served where `skill` is. Without a rule, every version may. */
export function isApproved(org: OrgState, skill: Home & Pick<SkillRow, 'id'>, version: number): boolean {
  const needed = approvalsNeeded(org, skill);
  return needed === 0 || approvalsOf(org, skill.id, version) >= needed;
}

/** The versions that have met a skill's rule, oldest first. */
export function approvedVersions(org: OrgState, skill: SkillRow): number[] {
  const recorded = Object.keys(org.get('approvals', skill.id)?.byVersion ?? {}).map(Number);
  const labelled = Array.from(org.labelsOf(skill.id).values(), ({ version }) => version);
  const versions = [...new Set([...recorded, ...labelled])].sort((a, b) => a - b);
  return versions.filter((version) => isApproved(org, skill, version));
}

export function openReviewOf(org: OrgState, skillId: string): ReviewRow | undefined {
  const review = org.get('reviews', skillId);
  return review?.state === 'open' ? review : undefined;
}
