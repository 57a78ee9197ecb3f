// Says why calls that work now could fail once a file's changes reach them. It needs no request.
import type { SkillContent } from '#api';
import { isUnderRule, servedVersion, type Skill } from '#client';
import { breakingChanges } from '#contract';
import { LIVE } from '#domain';
import { atSlug, type Diagnostic } from '#formats';
import type { Changes } from './changes.js';
import type { LocalSkill } from './content.js';
import { type Pending, proposedContent } from './reviews.js';

interface Update {
  skill: Skill;
  history: Skill[];
  changes: Changes;
  review?: Pending;
}

/** One warning for each kind of call that can break: the bare one, and those that name a label. */
export function warnOfBreaking(file: LocalSkill, update: Update): Diagnostic[] {
  const { skill, history } = update;
  const served = servedVersion(skill);
  if (!skill.enabled || served === undefined) return [];
  const warning = (subject: string, called: string, reasons: string[]) =>
    atSlug(file, 'breaking', `${subject} can break callers of /${called}: ${reasons.join('. ')}`);
  if (file.enabled === false) return [warning('This', skill.slug, ['It will be disabled'])];

  const versions = new Map(Object.entries({ ...skill.labels, [LIVE]: served }));
  return [...nextContents(file, update)].flatMap(([label, after]) => {
    const before = history.find(({ version }) => version === versions.get(label));
    const reasons = before && after ? breakingChanges(before, after) : [];
    if (reasons.length === 0) return [];
    if (label !== LIVE) return warning('This', `${skill.slug}@${label}`, reasons);
    return warning(isUnderRule(skill) ? 'Once it is approved, this' : 'This', skill.slug, reasons);
  });
}

/** The content that each label is to name, if it moves. `live` stands for what a bare call gets. */
function nextContents(file: LocalSkill, { skill, history, changes, review }: Update) {
  const next = new Map<string, SkillContent | undefined>();
  if (!isUnderRule(skill)) {
    if (skill.labels[LIVE] === undefined) next.set(LIVE, changes.saves.at(-1)?.content);
    for (const { content, labels } of changes.saves) for (const label of labels) next.set(label, content);
  } else if (review && review.state !== 'rejected') {
    next.set(LIVE, proposedContent(file));
  }
  for (const [label, number] of changes.labels)
    next.set(
      label,
      history.find(({ version }) => version === number),
    );
  return next;
}
