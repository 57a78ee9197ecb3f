// Changes the files of an exported skill. It never writes through a link, or outside `DIR`.
import { randomUUID } from 'node:crypto';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { type FileEntry, MAX_FILE_BYTES } from '#api';
import { entryOf, hasModes, isExecutable } from './skill-folder.js';

/** The file at `path` in a folder, if a skill could have it. */
export function entryAt(folder: string, path: string): FileEntry | undefined {
  const place = join(folder, path);
  const stats = existsSync(place) ? statSync(place) : undefined;
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES
    ? entryOf(path, readFileSync(place), isExecutable(stats))
    : undefined;
}

export const isSameFile = (a: FileEntry, b: FileEntry | undefined): boolean =>
  a.path === b?.path && a.sha256 === b.sha256 && (a.executable === b.executable || !hasModes());

/** The first link below `dir` on the way to `place`. */
export function linkOnTheWay(dir: string, place: string): string | undefined {
  let reached = dir;
  for (const name of relative(dir, place).split(sep)) {
    reached = join(reached, name);
    const stats = lstatSync(reached, { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) return reached;
    if (!stats?.isDirectory()) return undefined;
  }
  return undefined;
}

/** What is in the way of a file at `place`, once `removed` are gone: a folder there, or a file above. */
export function obstacleTo(place: string, removed: ReadonlySet<string>): string | undefined {
  let reached = place;
  while (!existsSync(reached)) reached = dirname(reached);
  if (!statSync(reached).isDirectory()) return reached === place || removed.has(reached) ? undefined : reached;
  if (reached !== place) return undefined;
  const inside = readdirSync(place, { recursive: true, withFileTypes: true }).filter((it) => !it.isDirectory());
  return inside.every((it) => removed.has(join(it.parentPath, it.name))) ? undefined : place;
}

/** Removes a file, and the folders below `folder` that this leaves empty. */
export function removeFile(folder: string, path: string): void {
  rmSync(join(folder, path));
  for (
    let above = dirname(path);
    above !== '.' && readdirSync(join(folder, above)).length === 0;
    above = dirname(above)
  ) {
    rmdirSync(join(folder, above));
  }
}

export function writeAtomically(path: string, content: string | Uint8Array, executable = false): void {
  mkdirSync(dirname(path), { recursive: true });
  const temporary = join(dirname(path), `.${randomUUID()}.tmp`);
  try {
    writeFileSync(temporary, content, { mode: executable ? 0o777 : 0o666 });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}
