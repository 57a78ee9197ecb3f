// One skill's folder on disk: what it holds, and how it is replaced or removed in one step.
import { hash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type FileEntry, MAX_FILE_BYTES } from '#api';
import { isSkillMd } from '#formats';
import { isLitter } from '../files/litter.js';
import { Failure, say } from '../terminal/output.js';

/** The files of a folder by path. Each value is a mode and a digest, such as `755 sha256:9f86…`. */
export type Manifest = ReadonlyMap<string, string>;

export interface DownloadedFile extends FileEntry {
  bytes: Buffer;
}

export const MANIFEST_VALUE = /^(644|755) sha256:[0-9a-f]{64}$/;

/** Stands for a link, a device or a file over the size limit, none of which an install writes. */
const FOREIGN = 'foreign';

/** Litter appears by itself, so it is nobody's edit. */
const isInLitter = (path: string) => path.split('/').some(isLitter);

export const manifestValueOf = ({ executable, sha256 }: Pick<FileEntry, 'executable' | 'sha256'>): string =>
  `${executable ? 755 : 644} sha256:${sha256}`;

export const manifestOf = (files: FileEntry[]): Manifest =>
  new Map(files.map((file) => [file.path, manifestValueOf(file)]));

export const hasSkillMd = (manifest: Manifest): boolean => [...manifest.keys()].some((path) => isSkillMd(path));

/** Follows no link. If `folder` is itself a link or a file, the result has the one path `.`. */
export function scanFolder(folder: string): Manifest {
  const found = new Map<string, string>();
  const visit = (path: string) => {
    const full = join(folder, path);
    const stats = fs.lstatSync(full, { throwIfNoEntry: false });
    if (stats === undefined) return;
    if (stats.isDirectory()) {
      for (const name of fs.readdirSync(full)) visit(path === '.' ? name : `${path}/${name}`);
    } else if (stats.isFile() && stats.size <= MAX_FILE_BYTES) {
      const executable = (stats.mode & fs.constants.S_IXUSR) !== 0;
      found.set(path, manifestValueOf({ executable, sha256: hash('sha256', fs.readFileSync(full)) }));
    } else {
      found.set(path, FOREIGN);
    }
  };
  visit('.');
  return found;
}

/** How `found` differs from `expected`, in phrases such as `added notes.md`. */
export function manifestChanges(expected: Manifest, found: Manifest): string[] {
  return [...new Set([...expected.keys(), ...found.keys()])].sort().flatMap((path) => {
    const [before, now] = [expected.get(path), found.get(path)];
    if (before === now) return [];
    if (before === undefined) return isInLitter(path) ? [] : `added ${path}`;
    if (now === undefined) return `deleted ${path}`;
    return before.split(' ')[1] === now.split(' ')[1] ? `changed the mode of ${path}` : `changed ${path}`;
  });
}

export const matches = (expected: Manifest, found: Manifest): boolean => manifestChanges(expected, found).length === 0;

/** One hash for a whole folder. */
export function fingerprintOf(manifest: Manifest): string {
  const lines = [...manifest].filter(([path]) => !isInLitter(path)).map((entry) => JSON.stringify(entry));
  return hash('sha256', lines.sort().join('\n'));
}

/** Puts `files` in the place of whatever is at `folder`. A crash leaves the old folder, the new one or none. */
export function replaceFolder(folder: string, files: DownloadedFile[]): void {
  inScratch(dirname(folder), (scratch) => {
    const [fresh, old] = [join(scratch, 'new'), join(scratch, 'old')];
    // SKILL.md is written last, because some agents find skills at any depth.
    for (const { path, bytes, executable } of files.toReversed()) {
      fs.mkdirSync(dirname(join(fresh, path)), { recursive: true, mode: 0o755 });
      fs.writeFileSync(join(fresh, path), bytes, { flag: 'wx', mode: executable ? 0o755 : 0o644 });
    }
    if (isPresent(folder)) fs.renameSync(folder, old);
    try {
      fs.renameSync(fresh, folder);
    } catch (error) {
      if (isPresent(old)) fs.renameSync(old, folder);
      throw error;
    }
  });
}

/** If `folder` is a link, only the link goes. */
export function removeFolder(folder: string): void {
  if (isPresent(folder)) inScratch(dirname(folder), (scratch) => fs.renameSync(folder, join(scratch, 'old')));
}

export function replaceFile(file: string, text: string): void {
  inScratch(dirname(file), (scratch) => {
    fs.writeFileSync(join(scratch, 'new'), text);
    fs.renameSync(join(scratch, 'new'), file);
  });
}

/** Unlike `existsSync`, this counts a link that leads nowhere. */
export const isPresent = (path: string): boolean => fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined;

const SCRATCH = /^\.skillog-tmp-(\d+)-\w{6}$/;

/** The scratch folder is inside `parent`, because a rename cannot cross file systems. */
function makeScratch(parent: string): string {
  fs.mkdirSync(parent, { recursive: true });
  return fs.mkdtempSync(join(parent, `.skillog-tmp-${process.pid}-`));
}

const removeScratch = (scratch: string) => fs.rmSync(scratch, { recursive: true, force: true });

function inScratch(parent: string, work: (scratch: string) => void): void {
  const scratch = makeScratch(parent);
  try {
    work(scratch);
  } finally {
    removeScratch(scratch);
  }
}

/** The scratch folders in `parent`, each with the id of the process that made it. */
function scratchesIn(parent: string): { path: string; pid: number }[] {
  return (fs.existsSync(parent) ? fs.readdirSync(parent) : []).flatMap((name) => {
    const pid = SCRATCH.exec(name)?.[1];
    return pid === undefined ? [] : { path: join(parent, name), pid: Number(pid) };
  });
}

/** Removes the scratch folders that killed commands left in `parent`. */
export function removeLeftovers(parent: string): void {
  for (const { path, pid } of scratchesIn(parent)) if (!isRunning(pid)) removeScratch(path);
}

const MAX_WAIT_MS = 120_000;

/**
 * Does `work` while no other command works in `root`. Each command makes a scratch folder there and then
 * looks for a running command's, so of two that start together at least one steps back and tries again.
 */
export async function exclusively(root: string, work: () => Promise<void>): Promise<void> {
  const isNew = !isPresent(root);
  const deadline = performance.now() + MAX_WAIT_MS;
  for (let attempt = 0; ; attempt++) {
    const mine = makeScratch(root);
    const other = scratchesIn(root).find(({ pid }) => pid !== process.pid && isRunning(pid));
    if (!other) {
      return work().finally(() => {
        removeScratch(mine);
        if (isNew && fs.readdirSync(root).length === 0) fs.rmdirSync(root);
      });
    }
    removeScratch(mine);
    const advice = `If process ${other.pid} is not skillog, delete ${other.path}.`;
    if (performance.now() > deadline) throw new Failure('Another command is still changing these skills.', advice);
    if (attempt === 0) say(`Waiting for another command that is changing these skills. ${advice}`);
    await sleep(20 + 100 * Math.random());
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
