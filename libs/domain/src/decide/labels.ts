import { invalidRequest, Refusal } from '#api';
import type { CommandContext } from './command.js';
import { approvalsNeeded, approvalsOf, approvedVersions, isApproved } from '../approvals.js';
import { contentOf, digestOf } from '../content.js';
import type { NewEvent, VersionText } from '../events.js';
import { LIVE, MAX_LABELS } from '../names.js';
import type { OrgState } from '../org-state.js';
import { type Past, type VersionEvent, visibleVersion } from '../past.js';
import type { Home } from '../placement.js';
import { isErased } from '../read-event.js';
import type { LabelRow, SkillRow } from '../rows.js';
import { requireAuthorAt, visibleSkill } from '../scopes.js';
import { identityOf, requireEditable, requireLabels, requireVersion, type Target } from './skill-rules.js';

export function setLabel(
  context: CommandContext,
  past: Past,
  target: Target,
  label: string,
  version: number,
): NewEvent[] {
  const skill = labelledSkill(context, target, label);
  const labels = context.org.labelsOf(skill.id);
  if (labels.get(label)?.version === version) return [];
  const event = visibleVersion(context, past, skill.id, version);
  requireApproved(context.org, past, skill, event);
  if (!labels.has(label) && labels.size >= MAX_LABELS) {
    throw invalidRequest('label', `a skill has at most ${MAX_LABELS}; remove one`);
  }
  return [labelSet(skill, label, version, event.text)];
}

export function removeLabel(context: CommandContext, target: Target, label: string): NewEvent[] {
  const skill = labelledSkill(context, target, label);
  if (label === LIVE && approvalsNeeded(context.org, skill) > 0) {
    const remedy = 'Disable the skill, or roll it back to an approved version.';
    throw new Refusal('review_required', `Under a review rule, live cannot be removed. ${remedy}`);
  }
  const found = context.org.labelsOf(skill.id).get(label);
  if (found === undefined) throw new Refusal('not_found', 'The skill has no such label.');
  return [labelRemoved(skill, found)];
}

/** Removes the labels whose versions have not met the rule of the place that a skill goes to. */
export function labelsLostAt(org: OrgState, skill: SkillRow, to: Home): NewEvent[] {
  const needed = approvalsNeeded(org, to);
  const lost = [...org.labelsOf(skill.id).values()].filter(
    ({ version }) => approvalsOf(org, skill.id, version) < needed,
  );
  return lost.map((label) => labelRemoved(skill, label));
}

/** Returns a test of whether a version, or another with the same content, has met the skill's rule. */
export function approvalTestFor(org: OrgState, past: Past, skill: SkillRow): (event: VersionEvent) => boolean {
  const digestsOf = (event: VersionEvent | undefined) =>
    !event || isErased(event) ? [] : [digestOf(contentOf(event.text))];
  let digests: string[] | undefined;
  return (event) => {
    if (isApproved(org, skill, event.data.version)) return true;
    digests ??= approvedVersions(org, skill).flatMap((version) => digestsOf(past.version(skill.id, version)));
    return digestsOf(event).some((digest) => digests?.includes(digest));
  };
}

export function requireApproved(org: OrgState, past: Past, skill: SkillRow, event: VersionEvent): void {
  if (approvalTestFor(org, past, skill)(event)) return;
  const { version } = event.data;
  const remedy = `Ask for a review: skillog review request ${skill.slug} ${version}`;
  const [met, needed] = [approvalsOf(org, skill.id, version), approvalsNeeded(org, skill)];
  const fault = met === 0 ? 'is not approved' : `met a rule of ${met}, but now needs ${needed} approvals`;
  throw new Refusal('review_required', `Version ${version} ${fault}. ${remedy}`);
}

export function labelRemoved(skill: SkillRow, { label, version }: LabelRow): NewEvent {
  return { type: 'LabelRemoved', data: { ...identityOf(skill), version, label } };
}

export function labelSet(skill: SkillRow, label: string, version: number, text: VersionText): NewEvent {
  return { type: 'LabelSet', data: { ...identityOf(skill), version, label }, text: contentOf(text) };
}

function labelledSkill({ org, caller }: CommandContext, target: Target, label: string): SkillRow {
  const skill = visibleSkill(org, caller, target.id);
  // Under a rule, the org chooses among the approved versions of a followed skill too.
  if (label !== LIVE || approvalsNeeded(org, skill) === 0) requireEditable(skill);
  requireAuthorAt(org, caller, skill);
  requireVersion(skill, target);
  requireLabels(org, skill, target);
  return skill;
}
