import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { FileChange, FileEntry, Skill, SkillDiff } from '#api';
import { allFilesOf } from '#call';
import { breakingChanges } from '#contract';
import { CONTENT_FIELDS, fieldsThatDiffer, unknownContentIn } from './content.js';

/** Diffing takes quadratic time, so a text with more changed lines shows as replaced whole. */
const MAX_CHANGED_LINES = 1000;

/** The search may read every line for each changed one, so a long text is allowed fewer. */
const MAX_COMPARISONS = 20_000_000;

const SETTINGS = ['enabled', 'scope', 'workspaceId', 'maintainer', 'deprecated'] as const;

const SHOWN_APART: readonly string[] = ['template', 'files', 'original'];

/** The files' own `diff`s are left out, since their bytes are in the journal. Version 0 is an empty skill. */
export function diffSkills(before: Skill, after: Skill): SkillDiff {
  const others = SETTINGS.filter((field) => before[field] !== after[field]);
  const unknown = unknownContentIn(before, after);
  const changed = [...fieldsThatDiffer(before, after, [...CONTENT_FIELDS, ...unknown]), ...others];
  const reasons = before.version === 0 ? [] : breakingChanges(before, after);
  return {
    from: before.version,
    to: after.version,
    changed,
    changes: changed.flatMap((field) =>
      SHOWN_APART.includes(field) ? [] : { field, from: before[field] ?? null, to: after[field] ?? null },
    ),
    diff: changed.includes('template') ? templateDiff(before, after) : '',
    files: folderChanges(before, after),
    breaking: reasons.length > 0,
    reasons,
  };
}

/** An imported SKILL.md is among the changes only if the later version has one. Otherwise the fields say it all. */
function folderChanges(before: Skill, after: Skill): FileChange[] {
  const filesOf = (skill: Skill) => (after.original ? allFilesOf(skill) : skill.files);
  return fileChanges(filesOf(before), filesOf(after));
}

/** The files that differ between two lists, by path. */
export function fileChanges(before: FileEntry[] = [], after: FileEntry[] = []): FileChange[] {
  const byPath = (files: FileEntry[]) => new Map(files.map((file) => [file.path, file]));
  const [earlier, later] = [byPath(before), byPath(after)];
  return [...new Set([...earlier.keys(), ...later.keys()])].sort().flatMap((path): FileChange[] => {
    const [from = null, to = null] = [earlier.get(path), later.get(path)];
    if (from?.sha256 === to?.sha256 && from?.executable === to?.executable) return [];
    return [{ path, change: from && to ? 'changed' : to ? 'added' : 'removed', from, to }];
  });
}

function templateDiff(before: Skill, after: Skill): string {
  const [from, to] = [`${before.slug} v${before.version}`, `${after.slug} v${after.version}`];
  return unifiedDiff(from, to, before.template, after.template);
}

/** `from` and `to` are what the diff's header calls the two texts. */
export function unifiedDiff(from: string, to: string, before: string, after: string): string {
  const maxEditLength = Math.min(MAX_CHANGED_LINES, Math.floor(MAX_COMPARISONS / after.split('\n').length));
  const options = { context: 3, maxEditLength, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(from, to, before, after, undefined, undefined, options);
  if (patch !== undefined) return patch;
  const [removed, added] = [wholeText('-', before), wholeText('+', after)];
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
