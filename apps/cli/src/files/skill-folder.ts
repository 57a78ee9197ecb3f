// Reads the files beside a SKILL.md. Only their entries are kept: bytes are read again when needed.
import { hash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { type Fault, type FileEntry, MAX_FILES, type Warning } from '#api';
import { faultOfPath, fieldOfFile, fileFaults, secretsInFile } from '#call';
import { abbreviateList, type Diagnostic } from '#formats';
import { messageOf } from '#server/config';
import type { IsIgnored } from './git-ignore.js';
import { isLitter } from './litter.js';

const NEVER_CARRIED = /^(\.git|node_modules)$/i;
/** Links between folders can multiply the paths without adding a file. */
const MAX_FOLDERS = 10_000;
const MAX_FAULTS_SHOWN = 10;

/** Windows has no executable bit, so there a file keeps the one that it has on the server. */
export const hasModes = (): boolean => process.platform !== 'win32';

export const isExecutable = ({ mode }: Stats): boolean => hasModes() && (mode & 0o100) !== 0;

export function entryOf(path: string, bytes: Uint8Array, executable: boolean): FileEntry {
  return { path, size: bytes.length, sha256: hash('sha256', bytes), executable };
}

/** Why a folder cannot be a skill's. */
export class FolderFault extends Error {
  readonly faults: Diagnostic[];

  constructor(code: string, ...messages: string[]) {
    super(messages[0]);
    this.faults = messages.slice(0, MAX_FAULTS_SHOWN).map((message) => ({ code, message }));
  }
}

const unfit = (path: string, message: string) => new FolderFault('invalid_request', `${fieldOfFile(path)}: ${message}`);

/** `skillMd` is a path in a real folder. Nothing is read until all the paths and sizes have passed. */
export function readFolder(skillMd: string, isIgnored: IsIgnored): { files: FileEntry[]; warnings: Diagnostic[] } {
  const root = dirname(skillMd);
  try {
    const { found, skipped } = listFolder(root, basename(skillMd), isIgnored);
    const faults = fileFaults({ files: found }).map(({ path, message }) => `${path}: ${message}`);
    if (faults.length > 0) throw new FolderFault('invalid_request', ...faults);
    const files = found.map(({ path, executable }) => entryOf(path, readFileSync(join(root, path)), executable));
    const warnings = [...skipped].map(([reason, paths]) => ({
      code: 'files_left_out',
      message: `Left out, ${reason}: ${abbreviateList(paths)}`,
    }));
    return { files, warnings };
  } catch (error) {
    if (error instanceof FolderFault) throw error;
    throw new FolderFault('unreadable', `A file in its folder cannot be read: ${messageOf(error)}`);
  }
}

function listFolder(root: string, skillMd: string, isIgnored: IsIgnored) {
  const found: FileEntry[] = [];
  const skipped = new Map<string, string[]>();
  let folders = 0;

  function reasonToSkip(place: string, stats: Stats): string | undefined {
    const names = relative(root, place).split(sep);
    if (names.some((name) => NEVER_CARRIED.test(name))) return 'as .git and node_modules always are';
    if (!stats.isFile() && !stats.isDirectory() && !stats.isSymbolicLink()) return 'as neither files nor folders';
    if (place !== root && isIgnored(place, stats.isDirectory())) return 'because git ignores them';
    const isUnfitLitter = names.some((name) => isLitter(name) && faultOfPath(name) !== undefined);
    return isUnfitLitter ? "as an operating system's own files, whose names cannot be stored" : undefined;
  }

  /** `way` has the real folders that led here, the last being the one to list. */
  function enter(prefix: string, way: string[]) {
    if (++folders > MAX_FOLDERS) throw new FolderFault('too_large', `It has over ${MAX_FOLDERS} folders; remove some`);
    const folder = way.at(-1) ?? root;
    for (const name of readdirSync(folder).sort()) {
      const path = prefix + name;
      let place = join(folder, name);
      let stats = lstatSync(place);
      let reason = path === skillMd ? undefined : reasonToSkip(place, stats);
      if (reason === undefined && stats.isSymbolicLink()) {
        place = targetOf(root, place, path);
        stats = statSync(place);
        reason = way.includes(place) ? 'as links to a folder that holds them' : reasonToSkip(place, stats);
      }
      if (path === skillMd) continue;
      if (reason !== undefined) {
        const paths = skipped.get(reason) ?? [];
        paths.push(path);
        skipped.set(reason, paths);
      } else if (stats.isDirectory()) enter(`${path}/`, [...way, place]);
      else if (found.push({ path, size: stats.size, sha256: '', executable: isExecutable(stats) }) > MAX_FILES) {
        throw new FolderFault(
          'too_large',
          `Its folder has over ${MAX_FILES} files; remove some, or have git ignore them`,
        );
      }
    }
  }

  enter('', [root]);
  return { found, skipped };
}

function targetOf(root: string, link: string, path: string): string {
  let target;
  try {
    target = realpathSync.native(link);
  } catch {
    throw unfit(path, 'is a link that leads to no file; remove it');
  }
  if (target === root || target.startsWith(join(root, sep))) return target;
  throw unfit(path, "is a link that points outside the skill's folder; copy the file in, or remove the link");
}

/** The bytes that an entry was made of. */
export function bytesOf(folder: string, { path, size, sha256 }: FileEntry): Buffer {
  const place = join(folder, path);
  const stats = statSync(place, { throwIfNoEntry: false });
  const bytes = stats?.isFile() && stats.size === size ? readFileSync(place) : undefined;
  if (bytes && hash('sha256', bytes) === sha256) return bytes;
  throw new FolderFault('unreadable', `${fieldOfFile(path)}: changed while this ran. Run the command again`);
}

/** The faults and warnings that the server's check for secrets would give for these files of a folder. */
export function secretsIn(
  { folder }: { folder?: string },
  files: FileEntry[],
): Record<'faults' | 'warnings', Diagnostic[]> {
  if (folder === undefined) return { faults: [], warnings: [] };
  const inFile = ({ path = '', line = 1, message }: Fault | Warning) => `${path}, line ${line}: ${message}`;
  try {
    const found = files.flatMap((file) => [...secretsInFile(file.path, bytesOf(folder, file))]);
    return {
      faults: found.flatMap(({ faults }) => faults.map((it) => ({ code: 'secret_in_template', message: inFile(it) }))),
      warnings: found.flatMap(({ warnings }) => warnings.map((it) => ({ code: it.code, message: inFile(it) }))),
    };
  } catch (error) {
    if (error instanceof FolderFault) return { faults: error.faults, warnings: [] };
    throw error;
  }
}
