import type { ReviewRule } from '#api';
import { requireWorkspace } from '../access.js';
import { approvalsNeeded, ruleOf } from '../approvals.js';
import type { NewEvent } from '../events.js';
import { LIVE } from '../names.js';
import type { OrgState } from '../org-state.js';
import { GLOBAL, inWorkspace } from '../placement.js';
import type { SkillRow } from '../rows.js';
import type { CommandContext } from './command.js';
import { labelSet } from './labels.js';

/** The limits of one commit of labels. The label that reaches the limit on characters is still included. */
const BATCH = { events: 400, characters: 256 * 1024 };

export const viewReviewRule = (org: OrgState, workspaceId: string | null): ReviewRule => ({
  scope: workspaceId === null ? 'global' : 'workspace',
  workspaceId,
  approvals: ruleOf(org, workspaceId),
});

/**
 * Sets the rule of a workspace, or the global one if `workspaceId` is null. What is served now gets the
 * label `live`, and so counts as approved. Call `prepareReviewRule` first, so that few are left to label.
 */
export function setReviewRule(context: CommandContext, workspaceId: string | null, approvals: number): NewEvent[] {
  const labels = skillsToLabel(context, workspaceId, approvals).map(labelLatest);
  if (ruleOf(context.org, workspaceId) === approvals) return [];
  return [...labels, { type: 'ReviewRuleSet', data: { workspaceId, approvals } }];
}

/** Sets a batch of the labels that `setReviewRule` would. Repeat until there are none. */
export function prepareReviewRule(context: CommandContext, workspaceId: string | null, approvals: number): NewEvent[] {
  const events: NewEvent[] = [];
  let characters = 0;
  for (const skill of skillsToLabel(context, workspaceId, approvals)) {
    if (events.length >= BATCH.events || characters >= BATCH.characters) break;
    events.push(labelLatest(skill));
    characters += JSON.stringify(skill.content).length;
  }
  return events;
}

const labelLatest = (skill: SkillRow): NewEvent => labelSet(skill, LIVE, skill.version, skill.content);

/** The skills that this rule is the first to cover, and whose latest version is what callers get. */
function skillsToLabel({ org, caller }: CommandContext, workspaceId: string | null, approvals: number): SkillRow[] {
  if (workspaceId !== null) requireWorkspace(org, caller, workspaceId);
  if (approvals === 0) return [];
  const global = [...org.skillsAt(GLOBAL).values()];
  const covered =
    workspaceId === null
      ? global
      : [
          ...org.skillsAt(inWorkspace(workspaceId)).values(),
          ...global.filter((skill) => skill.maintainer === workspaceId),
        ];
  return covered.filter(
    (skill) => skill.enabled && approvalsNeeded(org, skill) === 0 && !org.labelsOf(skill.id).has(LIVE),
  );
}
