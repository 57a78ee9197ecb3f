import { invalidRequest, Refusal } from '#api';
import type { CommandContext } from './command.js';
import { contentOf } from '../content.js';
import type { NewEvent, VersionText } from '../events.js';
import { MAX_LABELS } from '../names.js';
import { type Past, visibleVersion } from '../past.js';
import type { SkillRow } from '../rows.js';
import { requireAuthorAt, visibleSkill } from '../scopes.js';
import { identityOf, requireEditable, requireVersion, type Target } from './skill-rules.js';

export function setLabel(
  context: CommandContext,
  past: Past,
  target: Target,
  label: string,
  version: number,
): NewEvent[] {
  const skill = labelledSkill(context, target);
  const labels = context.org.labelsOf(skill.id);
  if (labels.get(label)?.version === version) return [];
  const { text } = visibleVersion(context, past, skill.id, version);
  if (!labels.has(label) && labels.size >= MAX_LABELS) {
    throw invalidRequest('label', `a skill has at most ${MAX_LABELS}; remove one`);
  }
  return [labelSet(skill, label, version, text)];
}

export function removeLabel(context: CommandContext, target: Target, label: string): NewEvent[] {
  const skill = labelledSkill(context, target);
  const version = context.org.labelsOf(skill.id).get(label)?.version;
  if (version === undefined) throw new Refusal('not_found', 'The skill has no such label.');
  return [{ type: 'LabelRemoved', data: { ...identityOf(skill), version, label } }];
}

export function labelSet(skill: SkillRow, label: string, version: number, text: VersionText): NewEvent {
  return { type: 'LabelSet', data: { ...identityOf(skill), version, label }, text: contentOf(text) };
}

function labelledSkill({ org, caller }: CommandContext, target: Target): SkillRow {
  const skill = visibleSkill(org, caller, target.id);
  requireEditable(skill);
  requireAuthorAt(org, caller, skill);
  requireVersion(skill, target);
  return skill;
}
