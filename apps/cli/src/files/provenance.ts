import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type { Skill, SkillVersion } from '#client';
import { fieldsThatDiffer } from '#domain';
import { digestOf, type FileSkill } from '#formats';

// The server's history is the only record of where a version came from, so a fresh checkout knows all that any other does.

export type Verb = 'import' | 'sync';

const MARK = /\[(import|sync) ([0-9a-f]{12})\]$/;

export const sameContent = (a: Parameters<typeof fieldsThatDiffer>[0], b: typeof a): boolean =>
  fieldsThatDiffer(a, b).length === 0;

/** Names a file without showing its path: within a git repository by its place there, so that clones agree. */
export function fileIdOf(path: string): string {
  const real = realpathSync(path);
  let root = dirname(real);
  while (!existsSync(join(root, '.git')) && root !== dirname(root)) root = dirname(root);
  const name = join(basename(root), relative(root, real)).replaceAll('\\', '/');
  return createHash('sha256').update(name).digest('hex').slice(0, 12);
}

export const noteFor = (verb: Verb, fileId: string, text: string): string => `${text} [${verb} ${fileId}]`;

export const cameFromFile = ({ note }: SkillVersion): boolean => MARK.test(note ?? '');

/**
 * The version that saving this file would lose, if there is one: a change that neither this file nor a sync made, and
 * that the file was not exported after. `history` is oldest first.
 */
export function unseenEdit(
  history: SkillVersion[],
  file: Pick<FileSkill, 'base' | 'enabled'> & { id?: string },
  verb: Verb,
): SkillVersion | undefined {
  const switches = file.enabled !== undefined && file.enabled !== history.at(-1)?.enabled;
  for (const [index, version] of [...history.entries()].reverse()) {
    const [, markedBy, id] = MARK.exec(version.note ?? '') ?? [];
    if (id !== undefined && (id === file.id || (verb === 'sync' && markedBy === 'sync'))) return undefined;
    if (file.base === digestOf(version) && !undoesFile(history.slice(0, index), version)) return undefined;
    const before = history[index - 1];
    // A move, a restore, or a switch that the file leaves alone, loses nothing.
    if (!before || !sameContent(before, version) || (switches && before.enabled !== version.enabled)) return version;
  }
  return undefined;
}

/** A rollback to the exported content looks like the export itself, but a file's change lies between the two. */
function undoesFile(earlier: SkillVersion[], version: Skill): boolean {
  const original = earlier.findLastIndex((it) => digestOf(it) === digestOf(version));
  return original !== -1 && earlier.slice(original + 1).some(cameFromFile);
}
