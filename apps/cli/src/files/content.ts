// Compares what a file says with what a skill has. A file does not state everything: tags can be
// set on the server, only a SKILL.md has a folder, and Windows has no executable bit.
import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { type FileEntry, MAX_TAGS, SKILL_MD, type SkillContent } from '#api';
import { applyPatch, type ContentField, contentOfDraft, fieldsThatDiffer, fileChanges } from '#domain';
import { type FileSkill, latestOf, tagsIn, writeSkillMd } from '#formats';
import { hasModes } from './skill-folder.js';

/** A skill as it was read from this machine's disk. */
export interface LocalSkill extends FileSkill {
  /** The real path of its folder, if it is a SKILL.md. */
  folder?: string;
}

export interface FileChange {
  path: string;
  change: 'added' | 'changed' | 'removed';
}

/** The API shows an empty list where a content has none. */
const normalized = (content: SkillContent) => contentOfDraft('', content);

export const sameContent = (a: SkillContent, b: SkillContent): boolean =>
  fieldsThatDiffer(normalized(a), normalized(b)).length === 0;

/** Whether the two are the same but for these fields. */
export const sameBut = (ignored: ContentField[], a: SkillContent, b: SkillContent): boolean =>
  fieldsThatDiffer(normalized(a), normalized(b)).every((field) => ignored.includes(field));

/** The content that saving a version of this file would give the skill. */
export function contentOver(skill: SkillContent, file: LocalSkill, stated = latestOf(file).content): SkillContent {
  const withMode = (entry: FileEntry, before: FileEntry | null | undefined) =>
    hasModes() ? entry : { ...entry, executable: before?.executable ?? false };
  const before = new Map(skill.files?.map((it) => [it.path, it]));
  const files = file.folder === undefined ? skill.files : stated.files?.map((it) => withMode(it, before.get(it.path)));
  const original = stated.original && withMode(stated.original, skill.original);
  const content = applyPatch(stated, { tags: tagsOver(skill, stated), files, original });
  // An export of the skill is no change to it, and nor is a file that cannot be its original.
  const isCopy = !original || file.isOwnFormat === true || (!skill.original && isWritten(original, file.slug, skill));
  return isCopy && sameBut(['tags', 'files', 'original', 'strict'], content, skill)
    ? applyPatch(content, { original: skill.original ?? null })
    : content;
}

const isWritten = ({ path, sha256, executable }: FileEntry, slug: string, skill: SkillContent) =>
  path === SKILL_MD && !executable && sha256 === hash('sha256', writeSkillMd(slug, skill));

/** A change to the front matter's tags is applied to the skill's. An export that lists them sets them all. */
function tagsOver({ tags = [], frontMatter }: SkillContent, stated: SkillContent): string[] {
  const [before, after] = [tagsIn(frontMatter), tagsIn(stated.frontMatter)];
  if (!isDeepStrictEqual(stated.tags ?? [], after)) return stated.tags ?? [];
  const kept = tags.filter((tag) => after.includes(tag) || !before.includes(tag));
  return [...new Set([...kept, ...after.filter((tag) => !before.includes(tag))])].slice(0, MAX_TAGS);
}

/** Whether saving this version of the file would change nothing. */
export const isContentOf = (skill: SkillContent, file: LocalSkill, stated?: SkillContent): boolean =>
  sameContent(contentOver(skill, file, stated), skill);

/** The names of the fields, tags and files that differ. How SKILL.md is laid out does not count. */
export function differences(a: SkillContent, b: SkillContent): string[] {
  const tags = [...(a.tags ?? []), ...(b.tags ?? [])].filter((tag) => !a.tags?.includes(tag) || !b.tags?.includes(tag));
  return [
    ...fieldsThatDiffer(normalized(a), normalized(b)).filter((it) => !['tags', 'files', 'original'].includes(it)),
    ...tags.map((tag) => `tag ${tag}`),
    ...fileChanges(a.files, b.files).map(({ path }) => `file ${path}`),
  ];
}
