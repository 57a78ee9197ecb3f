// Edits of a skill's list of files. Each result is in the server's order, so that lists compare as text.
import type { FileEntry } from '#client';

export const SKILL_MD = 'SKILL.md';

export const isSkillMd = (path: string): boolean => /^skill\.md$/i.test(path);

const sorted = (files: Iterable<FileEntry>) => [...files].sort((a, b) => (a.path < b.path ? -1 : 1));

export const byPath = (files: FileEntry[]) => new Map(files.map((file) => [file.path, file]));

export const isSameFile = (a: FileEntry | undefined, b: FileEntry | undefined): boolean =>
  a?.sha256 === b?.sha256 && a?.executable === b?.executable;

/** Whether `path` is `place` itself, or is in the folder `place`. */
export const isAt = (place: string, path: string): boolean => path === place || path.startsWith(`${place}/`);

export const totalSize = (files: { size: number }[]): number => files.reduce((sum, { size }) => sum + size, 0);

/** Joins what a user typed into one path: `./docs\` and `a.md` give `docs/a.md`. */
export const joinPath = (typed: string, rest = ''): string =>
  [...typed.trim().split(/[\\/]/), rest].filter((part) => part !== '' && part !== '.').join('/');

/** Adds files, each in place of the one that has its path. */
export const withFiles = (files: FileEntry[], added: FileEntry[]): FileEntry[] =>
  sorted(byPath([...files, ...added]).values());

/** Does the same for files from a browser, which cannot read the executable bit. A replaced file keeps its own. */
export function withUploads(files: FileEntry[], uploads: FileEntry[]): FileEntry[] {
  const before = byPath(files);
  const added = uploads.map((file) => ({ ...file, executable: before.get(file.path)?.executable ?? false }));
  return withFiles(files, added);
}

/** Moves a file, or a folder with all that is in it. */
export const withMoved = (files: FileEntry[], from: string, to: string): FileEntry[] =>
  sorted(files.map((file) => (isAt(from, file.path) ? { ...file, path: to + file.path.slice(from.length) } : file)));

/**
 * A three-way merge by path, in which `mine` wins a conflict. A file's bytes and its executable bit
 * are merged apart, so one person may replace a script while another makes it executable.
 */
export function mergeFiles(base: FileEntry[], mine: FileEntry[], theirs: FileEntry[]) {
  const [before, own, others] = [byPath(base), byPath(mine), byPath(theirs)];
  const files: FileEntry[] = [];
  const conflicts: string[] = [];
  for (const path of new Set([...own.keys(), ...others.keys()])) {
    const [old, my, their] = [before.get(path), own.get(path), others.get(path)];
    let merged = isSameFile(old, my) ? their : my;
    if (old && my && their) {
      const { executable } = my.executable === old.executable ? their : my;
      merged = { ...(my.sha256 === old.sha256 ? their : my), executable };
      if (their.sha256 !== old.sha256 && their.sha256 !== merged.sha256) conflicts.push(path);
    } else if (!isSameFile(old, their) && !isSameFile(merged, their)) conflicts.push(path);
    if (merged) files.push(merged);
  }
  return { files: sorted(files), conflicts };
}
