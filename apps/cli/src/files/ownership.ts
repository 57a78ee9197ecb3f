import type { Skill, SkillVersion } from '#client';
import { atSlug, type Diagnostic, digestOf } from '#formats';
import { shellWord } from '../terminal/output.js';
import { contentOver, type LocalSkill, sameBut } from './content.js';
import type { SyncOptions } from './options.js';
import { checkoutFileIdOf, fileIdOf, markOf, unseenEdit } from './provenance.js';

// These rules say whether a file may replace the skill of its slug, and what a sync may prune.

/** A file, and the skill on the server that has its slug. */
export interface FileMatch {
  path: string;
  file: LocalSkill;
  skill: Skill;
  /** Oldest first. */
  history: SkillVersion[];
  /** Whether applying the file would save new content, and not only set a label or the source. */
  rewrites: boolean;
}

export type SyncRights = Pick<SyncOptions, 'overwrite' | 'adopt' | 'adoptFrom'> & { source: string };

/** The reason why an import may not replace the skill, or undefined if it may. */
export function importConflict(match: FileMatch, overwrite = false): Diagnostic | undefined {
  const { file, skill, history } = match;
  if (overwrite) return undefined;
  const isFromFile = isSavedFrom(match);
  const advice = `To replace it, give --overwrite; to keep both, ${file.slugOrigin.advice}`;
  if (skill.syncSource !== undefined && !isLastMarked(history, isFromFile)) {
    return taken(match, `${ownerOf(match)}, whose files are the place to change it. ${advice}`);
  }
  const edit = match.rewrites ? unseenEdit(history, file, isFromFile) : undefined;
  if (!edit) return undefined;
  if (edit.version > 1 && !markOf(edit)) return edited(match, edit);
  return taken(match, `exists with other content, which is not from this file. ${advice}`);
}

/** The same for a sync. `--overwrite` discards edits, but only `--adopt` takes over a skill. */
export function syncConflict(match: FileMatch, rights: SyncRights): Diagnostic | undefined {
  const { file, skill, history } = match;
  const { slug, syncSource } = skill;
  const isOwn = syncSource === rights.source;
  if (!isOwn && rights.adopt?.includes(slug)) return undefined;

  const advice = `To keep both, ${file.slugOrigin.advice}. To take it over, give --adopt ${slug}`;
  if (syncSource !== undefined && !isOwn && syncSource !== rights.adoptFrom) {
    const renamed = `If that is this folder's earlier name, give --adopt-from ${shellWord(syncSource)}`;
    return taken(match, `${ownerOf(match)}. ${advice}. ${renamed}`);
  }
  const isFromFile = isSavedFrom(match);
  if (syncSource === undefined && !isLastMarked(history, isFromFile) && !sharesContent(match)) {
    return taken(match, `${ownerOf(match)}, and differs from this file. ${advice}`);
  }
  if (rights.overwrite || !match.rewrites) return undefined;
  const edit = unseenEdit(history, file, (it) => isFromFile(it) || wasSynced(it, skill));
  return edit && edited(match, edit);
}

/**
 * The reason why a sync may not prune one of its skills, or undefined if it may. `emptyFiles` maps
 * the id of each file in which no skill was found to its path. A skill that came from such a file
 * is kept, because the file may only have been cut short.
 */
export function pruneConflict(
  skill: Skill,
  history: SkillVersion[],
  emptyFiles: ReadonlyMap<string, string>,
  overwrite = false,
): Diagnostic | undefined {
  const path = emptyFiles.get(history.map(markOf).findLast(Boolean)?.fileId ?? '');
  if (path !== undefined) {
    const message = `/${skill.slug} came from ${path}, in which no skill was found. Mend that file, or delete it`;
    return { code: 'unreadable', message };
  }
  const edit = overwrite ? undefined : unseenEdit(history, undefined, (it) => wasSynced(it, skill));
  if (!edit) return undefined;
  const advice = `Keep it with \`skillog export\` and --slug ${skill.slug}, or prune it with --overwrite`;
  return { code: 'version_conflict', message: `/${skill.slug} was edited on the server ${whenOf(edit)}. ${advice}` };
}

/** Whether the skill's current source saved this version, or adopted the skill at it. */
function wasSynced(version: SkillVersion, { syncSource }: Skill): boolean {
  if (syncSource === undefined || version.syncSource !== syncSource) return false;
  return markOf(version)?.operation === 'sync' || version.version === 1 || version.changed.includes('syncSource');
}

/** Returns a test of whether a version was saved from this file, going by the mark in its note. */
function isSavedFrom({ path, skill }: FileMatch): (version: SkillVersion) => boolean {
  const fileIds = [fileIdOf(path), checkoutFileIdOf(path)];
  return (version) => {
    // Versions from before the skill's source changed do not count.
    if (version.syncSource !== skill.syncSource) return false;
    return fileIds.includes(markOf(version)?.fileId ?? '');
  };
}

function isLastMarked(history: SkillVersion[], isFromFile: (version: SkillVersion) => boolean): boolean {
  const last = history.findLast(markOf);
  return last !== undefined && isFromFile(last);
}

/** Whether the file has the skill's content, or was exported from it. */
function sharesContent({ file, skill, history }: FileMatch): boolean {
  return sameBut(['original'], skill, contentOver(skill, file)) || history.some((it) => digestOf(it) === file.base);
}

function ownerOf({ skill, history }: FileMatch): string {
  if (skill.syncSource !== undefined) return `belongs to the source ${skill.syncSource}`;
  const last = history.findLast(markOf);
  if (!last) return `was made by hand, by ${skill.createdBy}`;
  return `has no source, was saved from a file ${whenOf(last)}`;
}

const whenOf = ({ version, actor, time }: SkillVersion) => `(version ${version}, by ${actor} at ${time})`;

const taken = ({ file }: FileMatch, reason: string): Diagnostic =>
  atSlug(file, 'slug_taken', `/${file.slug} ${reason}`);

function edited({ file }: FileMatch, edit: SkillVersion): Diagnostic {
  const advice = `Bring the edit into the files with \`skillog export\` and --slug ${file.slug} --latest, or discard it with --overwrite`;
  return atSlug(file, 'version_conflict', `/${file.slug} was edited on the server ${whenOf(edit)}. ${advice}`);
}
