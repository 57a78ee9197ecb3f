import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Skill, SkillDiff } from '#api';
import { breakingChanges } from '#contract';
import { CONTENT_FIELDS, fieldsThatDiffer, unknownContentIn } from './content.js';

/** Diffing takes quadratic time, so a template with more changed lines shows as replaced whole. */
const MAX_CHANGED_LINES = 1000;

/** The search may read every line for each changed one, so a long template is allowed fewer. */
const MAX_COMPARISONS = 20_000_000;

export function diffSkills(before: Skill, after: Skill): SkillDiff {
  const others = (['enabled', 'scope', 'workspaceId'] as const).filter((field) => before[field] !== after[field]);
  const unknown = unknownContentIn(before, after);
  const changed = [...fieldsThatDiffer(before, after, [...CONTENT_FIELDS, ...unknown]), ...others];
  const reasons = breakingChanges(before, after);
  return {
    from: before.version,
    to: after.version,
    changed,
    changes: changed.flatMap((field) => (field === 'template' ? [] : { field, from: before[field], to: after[field] })),
    diff: changed.includes('template') ? unifiedDiff(before, after) : '',
    files: [],
    breaking: reasons.length > 0,
    reasons,
  };
}

function unifiedDiff(before: Skill, after: Skill): string {
  const [from, to] = [`${before.slug} v${before.version}`, `${after.slug} v${after.version}`];
  const maxEditLength = Math.min(MAX_CHANGED_LINES, Math.floor(MAX_COMPARISONS / after.template.split('\n').length));
  const options = { context: 3, maxEditLength, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(from, to, before.template, after.template, undefined, undefined, options);
  if (patch !== undefined) return patch;
  const [removed, added] = [wholeText('-', before.template), wholeText('+', after.template)];
  return `--- ${from}\n+++ ${to}\n@@ -${removed.range} +${added.range} @@\n${removed.body}${added.body}`;
}

function wholeText(sign: string, text: string): { range: string; body: string } {
  const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const ending = text === '' || text.endsWith('\n') ? '' : '\n\\ No newline at end of file\n';
  return {
    range: `${Math.min(1, lines.length)},${lines.length}`,
    body: lines.map((line) => sign + line).join('') + ending,
  };
}
