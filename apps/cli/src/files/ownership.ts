import type { Skill, SkillVersion } from '#client';
import { digestOf, type FileSkill, latestOf } from '#formats';
import { shellWord } from '../terminal/escape.js';
import type { SyncOptions } from './options.js';
import { checkoutFileIdOf, fileIdOf, markOf, sameContent, unseenEdit } from './provenance.js';
import type { Fault } from './step.js';

// These rules say whether a file may replace the skill that has its slug, and whether a sync may prune a skill.

/** A file, and the skill on the server that has its slug. */
export interface Claim {
  path: string;
  file: FileSkill;
  skill: Skill;
  /** Oldest first. */
  history: SkillVersion[];
  /** Whether the file would save a version, and not only set a label or the source. */
  rewrites: boolean;
}

export type SyncRights = Pick<SyncOptions, 'overwrite' | 'adopt' | 'adoptFrom'> & { source: string };

/** Why an import must leave the skill alone, if it must. */
export function importConflict(claim: Claim, overwrite = false): Fault | undefined {
  const { file, skill, history } = claim;
  if (overwrite) return undefined;
  const isFromFile = savedFrom(claim);
  const advice = `To replace it, give --overwrite; to keep both, ${file.slugOrigin.advice}`;
  if (skill.syncSource !== undefined && !isLastMarked(history, isFromFile)) {
    return taken(claim, `${ownerOf(claim)}, whose files are the place to change it. ${advice}`);
  }
  const edit = claim.rewrites ? unseenEdit(history, file, isFromFile) : undefined;
  if (!edit) return undefined;
  if (edit.version > 1 && !markOf(edit)) return edited(claim, edit);
  return taken(claim, `exists with other content, which is not from this file. ${advice}`);
}

/** Why a sync must leave the skill alone, if it must. `--overwrite` discards edits, but takes nobody's skill. */
export function syncConflict(claim: Claim, rights: SyncRights): Fault | undefined {
  const { file, skill, history } = claim;
  const { slug, syncSource } = skill;
  const isOwn = syncSource === rights.source;
  if (!isOwn && rights.adopt?.includes(slug)) return undefined;

  const advice = `To keep both, ${file.slugOrigin.advice}. To take it over, give --adopt ${slug}`;
  if (syncSource !== undefined && !isOwn && syncSource !== rights.adoptFrom) {
    const renamed = `If that is this folder's earlier name, give --adopt-from ${shellWord(syncSource)}`;
    return taken(claim, `${ownerOf(claim)}. ${advice}. ${renamed}`);
  }
  const isFromFile = savedFrom(claim);
  if (syncSource === undefined && !isLastMarked(history, isFromFile) && !sharesContent(claim)) {
    return taken(claim, `${ownerOf(claim)}, and differs from this file. ${advice}`);
  }
  if (rights.overwrite || !claim.rewrites) return undefined;
  const edit = unseenEdit(history, file, (it) => isFromFile(it) || wasSynced(it, skill));
  return edit && edited(claim, edit);
}

/**
 * Why a sync must not prune this skill of its own, if it must not. `silent` maps the ids of the folder's files that
 * gave no skill to their paths: a JSON file that was cut short looks like one that never held a prompt.
 */
export function pruneConflict(
  skill: Skill,
  history: SkillVersion[],
  silent: ReadonlyMap<string, string>,
  overwrite = false,
): Fault | undefined {
  const path = silent.get(history.map(markOf).findLast(Boolean)?.fileId ?? '');
  if (path !== undefined) {
    const message = `/${skill.slug} came from ${path}, in which no skill was found. Mend that file, or delete it`;
    return { code: 'unreadable', message };
  }
  const edit = overwrite ? undefined : unseenEdit(history, {}, (it) => wasSynced(it, skill));
  if (!edit) return undefined;
  const advice = `Keep it with \`skillog export\` and --slug ${skill.slug}, or prune it with --overwrite`;
  return { code: 'version_conflict', message: `/${skill.slug} was edited on the server ${whenOf(edit)}. ${advice}` };
}

/** Whether the skill's source wrote this version, or was given the skill with it. */
function wasSynced(version: SkillVersion, { syncSource }: Skill): boolean {
  if (syncSource === undefined || version.syncSource !== syncSource) return false;
  return markOf(version)?.verb === 'sync' || version.version === 1 || version.changed.includes('syncSource');
}

/** Tells whether a version's mark names this file. */
function savedFrom({ path, skill }: Claim): (version: SkillVersion) => boolean {
  const fileIds = [fileIdOf(path), checkoutFileIdOf(path)];
  return (version) => {
    // Once a skill has changed hands, its earlier files have no say in it.
    if (version.syncSource !== skill.syncSource) return false;
    return fileIds.includes(markOf(version)?.fileId ?? '');
  };
}

function isLastMarked(history: SkillVersion[], isFromFile: (version: SkillVersion) => boolean): boolean {
  const last = history.findLast(markOf);
  return last !== undefined && isFromFile(last);
}

/** Whether the file has the skill's content, or was exported from it. */
function sharesContent({ file, skill, history }: Claim): boolean {
  return sameContent(skill, latestOf(file).content) || history.some((it) => digestOf(it) === file.base);
}

function ownerOf({ skill, history }: Claim): string {
  if (skill.syncSource !== undefined) return `belongs to the source ${skill.syncSource}`;
  const last = history.findLast(markOf);
  if (!last) return `was made by hand, by ${skill.createdBy}`;
  return `has no source, was saved from a file ${whenOf(last)}`;
}

const whenOf = ({ version, actor, time }: SkillVersion) => `(version ${version}, by ${actor} at ${time})`;

const taken = ({ file }: Claim, reason: string): Fault => ({
  code: 'slug_taken',
  line: file.slugOrigin.line,
  message: `/${file.slug} ${reason}`,
});

function edited({ file: { slug, slugOrigin } }: Claim, edit: SkillVersion): Fault {
  const advice = `Bring the edit into the files with \`skillog export\` and --slug ${slug}, or discard it with --overwrite`;
  const message = `/${slug} was edited on the server ${whenOf(edit)}. ${advice}`;
  return { code: 'version_conflict', line: slugOrigin.line, message };
}
