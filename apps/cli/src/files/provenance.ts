import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import type { Skill, SkillVersion } from '#client';
import { digestOf } from '#formats';
import { contentOver, differences, type LocalSkill } from './content.js';
import { rootOf } from './repository.js';
import { sourceAt } from './source.js';

// When a version is saved from a file, its note ends in a "mark" such as `[sync 3f9c01b2d4e7]`,
// which holds the command and a hash of the file's name. A version without a mark was edited on the
// server. No state is kept locally, so a fresh checkout knows as much as any other.

export type Operation = 'import' | 'sync';

const MARK = /\[(import|sync) ([0-9a-f]{12})\]$/;

const idOf = (name: string) => createHash('sha256').update(name).digest('hex').slice(0, 12);

/** The id of a file in a mark. It is a hash, so that the note does not reveal the path. */
export const fileIdOf = (path: string): string => idOf(sourceAt(path).name);

/**
 * An older kind of file id, which stored notes may still hold. It hashes the name of the checkout's
 * folder in place of the git origin, so two repositories checked out as `app` share their ids.
 */
export function checkoutFileIdOf(path: string): string {
  const real = realpathSync(path);
  const root = rootOf(real);
  return idOf(join(basename(root), relative(root, real)).replaceAll('\\', '/'));
}

export const noteFor = (operation: Operation, fileId: string, text: string): string =>
  `${text} [${operation} ${fileId}]`;

export function markOf({ note }: SkillVersion): { operation: string; fileId: string } | undefined {
  const [, operation, fileId] = MARK.exec(note ?? '') ?? [];
  return operation && fileId ? { operation, fileId } : undefined;
}

/**
 * Finds an edit on the server that saving this file would overwrite: a change made after the file
 * was exported, and after the last version that `isSeen` accepts. Without a file, as when the skill
 * is to be pruned, any change counts. `history` is oldest first.
 */
export function unseenEdit(
  history: SkillVersion[],
  file: LocalSkill | undefined,
  isSeen: (version: SkillVersion) => boolean,
): SkillVersion | undefined {
  const now = history.at(-1);
  const togglesEnabled = file?.enabled !== undefined && file.enabled !== now?.enabled;
  const replaced = file && now && new Set(differences(now, contentOver(now, file)));
  if (replaced?.size === 0 && !togglesEnabled) return undefined;
  for (const [index, version] of [...history.entries()].reverse()) {
    if (isSeen(version)) return undefined;
    if (file?.base === digestOf(version) && !isRollbackOfFile(history.slice(0, index), version)) return undefined;
    const before = history[index - 1];
    // A move or a restore loses nothing, and nor does a change or a toggle that the file would not undo.
    if (!before || differences(before, version).some((it) => replaced?.has(it) ?? true)) return version;
    if (togglesEnabled && before.enabled !== version.enabled) return version;
  }
  return undefined;
}

/** Whether `version` only has the exported content because someone rolled back a file's change. */
function isRollbackOfFile(earlier: SkillVersion[], version: Skill): boolean {
  const original = earlier.findLastIndex((it) => digestOf(it) === digestOf(version));
  return original !== -1 && earlier.slice(original + 1).some(markOf);
}
