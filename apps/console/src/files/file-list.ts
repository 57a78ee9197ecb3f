// Edits of a skill's list of files. Each result is in the server's order, so that lists compare as text.
import type { FileEntry } from '#client';
import { type Merge, partOf, type Sides } from '../merge/merge.js';
import { formatSize } from '../ui/text.js';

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
 * A three-way merge by path. A file's bytes and its executable bit are merged apart, so one person
 * may replace a script while another makes it executable. Keeping both gives theirs another name.
 */
export function mergeFiles(merge: Merge, sides: Sides<FileEntry[]>): FileEntry[] {
  const lists = partOf(sides, byPath);
  const paths = new Set([...lists.mine.keys(), ...lists.theirs.keys()]);
  const files = [...paths].flatMap((path) => {
    const { base, mine, theirs } = partOf(lists, (files) => files.get(path));
    // If each side has the file, the one bit that differs from the base's is given to all three.
    const bit = mine && theirs && (mine.executable === (base?.executable ?? false) ? theirs : mine).executable;
    const versions = partOf(
      { base, mine, theirs },
      (file) => file && [{ ...file, executable: bit ?? file.executable }],
    );
    const merged = merge.value(path, versions, {
      show: (files) => files.map(({ path, size }) => `${path}, ${formatSize(size)}`).join('\n'),
      both: (mine, theirs) => [...mine, ...theirs.map((file) => ({ ...file, path: pathBeside(path, paths) }))],
    });
    return merged ?? [];
  });
  return sorted(files);
}

/** Names a colleague's version of a file: `docs/a.md` gives `docs/a-theirs.md`. */
function pathBeside(path: string, taken: ReadonlySet<string>): string {
  const beside = path.replace(/(?<=[^/])(\.[^./]*)?$/, '-theirs$1');
  return taken.has(beside) ? pathBeside(beside, taken) : beside;
}
