// Turns what a user chose in the browser's file dialog into files of a skill.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import type { FileEntry } from '#client';
import { IgnoreRules } from '#text';
import { formatSize } from '../ui/text.js';
import { isSkillMd, joinPath, totalSize } from './file-list.js';

// These are the server's limits. They are checked here too, so that a wrong choice of gigabytes is never read.
const MAX_FILES = 2000;
const MAX_FILE_BYTES = 10 * 2 ** 20;
const MAX_FOLDER_BYTES = 50 * 2 ** 20;

export interface Picked {
  path: string;
  file: File;
}

export interface Upload {
  entry: FileEntry;
  bytes: Blob;
}

/** A file or folder that was chosen but is not added. */
export interface Skipped {
  path: string;
  reason: string;
}

/**
 * Gives each chosen file its path under `folder`. A chosen folder keeps its name, unless it has a
 * SKILL.md: then it is a skill's own folder, and what it holds is added.
 */
export async function placeFiles(chosen: File[], folder: string): Promise<{ picked: Picked[]; skipped: Skipped[] }> {
  const namesOf = (file: File) => (file.webkitRelativePath || file.name).split('/');
  const isSkillFolder = chosen.some((file) => isSkillMd(namesOf(file).slice(1).join('/')));
  const gitIgnores = new Map<string, string>();
  for (const file of chosen.filter(({ webkitRelativePath }) => webkitRelativePath.endsWith('/.gitignore'))) {
    gitIgnores.set(namesOf(file).slice(0, -1).join('/'), await file.text());
  }
  const rules = new IgnoreRules(
    (names) => gitIgnores.get(names.join('/')) ?? '',
    !navigator.userAgent.includes('Linux'),
  );
  const picked: Picked[] = [];
  // What is expected to be left out goes last, so that it hides nothing else in a shortened list.
  const [skipped, expected] = [new Map<string, string>(), new Map<string, string>()];
  for (const file of chosen) {
    const names = namesOf(file);
    const pathTo = (depth?: number) => joinPath(folder, names.slice(isSkillFolder ? 1 : 0, depth).join('/'));
    const [path, ignored] = [pathTo(), findIgnored(names, rules)];
    if (ignored) expected.set(pathTo(ignored.depth), ignored.reason);
    else if (isSkillMd(path)) skipped.set(path, 'it is made from the skill itself');
    else if (file.size > MAX_FILE_BYTES) skipped.set(path, `a file may have ${formatSize(MAX_FILE_BYTES)}`);
    else picked.push({ path, file });
  }
  return { picked, skipped: Array.from([...skipped, ...expected], ([path, reason]) => ({ path, reason })) };
}

/** Finds the outermost part of a path that is left out. */
function findIgnored(names: string[], rules: IgnoreRules) {
  for (let depth = 1; depth <= names.length; depth++) {
    if (/^(\.git|node_modules)$/i.test(names[depth - 1] ?? '')) return { depth, reason: 'it is no part of a skill' };
    if (rules.ignores(names.slice(0, depth), depth < names.length)) return { depth, reason: 'git ignores it' };
  }
  return undefined;
}

/** Throws if the skill would pass a limit with these files. */
export function requireRoom(files: FileEntry[], picked: Picked[]): void {
  const large = picked.find(({ file }) => file.size > MAX_FILE_BYTES);
  if (large)
    throw new Error(
      `Nothing was added. A file may have ${formatSize(MAX_FILE_BYTES)}, and ${large.file.name} has more.`,
    );
  const paths = new Set(picked.map(({ path }) => path));
  const all = [...files.filter(({ path }) => !paths.has(path)), ...picked.map(({ file }) => file)];
  if (all.length <= MAX_FILES && totalSize(all) <= MAX_FOLDER_BYTES) return;
  const describe = (count: number, bytes: number) => `${count.toLocaleString()} files and ${formatSize(bytes)}`;
  throw new Error(
    `Nothing was added. A skill may have ${describe(MAX_FILES, MAX_FOLDER_BYTES)}, and this one would have ${describe(all.length, totalSize(all))}.`,
  );
}

/**
 * Copies a file's bytes, since it may change on disk before the save. The hash comes from a library,
 * because a page on plain HTTP has no `crypto.subtle`.
 */
export async function readPicked({ path, file }: Picked): Promise<Upload> {
  const buffer = await file.arrayBuffer().catch((cause: unknown) => {
    throw new Error(`Nothing was added, since ${path} cannot be read.`, { cause });
  });
  const entry = {
    path,
    size: buffer.byteLength,
    sha256: bytesToHex(sha256(new Uint8Array(buffer))),
    executable: false,
  };
  return { entry, bytes: new Blob([buffer]) };
}
