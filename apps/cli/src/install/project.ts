// Which lock file a command uses, and which folders it may write in.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { slugOf } from '../lookup/find-skill.js';
import { io } from '../terminal/io.js';
import { Failure } from '../terminal/output.js';
import { AGENTS, dirsOf } from './agents.js';
import { isPresent, type Manifest, matches, removeLeftovers } from './folder.js';
import { isLockableDir, Lock, LOCK_FILE, type Locked } from './lock.js';
import type { PlaceOptions } from './options.js';
import { Receipts, RECEIPTS_DIR } from './receipts.js';

export class Project {
  readonly lock: Lock;
  readonly receipts: Receipts;
  /** The folders that `--dir` or `--agent` name, as the lock spells them. */
  readonly namedDirs: string[] | undefined;

  constructor({ agent, dir, user }: PlaceOptions) {
    if (dir === undefined) {
      this.lock = new Lock(user ? home() : projectRoot());
      this.namedDirs = agent && dirsOf(agent);
    } else {
      const real = realPathOf(resolve(dir.replace(/^~(?=\/|$)/, home)));
      this.lock = lockOfDir(real);
      this.namedDirs = [pathFrom(this.lock.root, real)];
    }
    this.receipts = new Receipts(this.lock.root);
  }

  /** Where a skill goes that is asked for by name. */
  get targetDirs(): string[] {
    return this.namedDirs ?? dirsOf(AGENTS);
  }

  /** Whether only the lock file says that `dir` is a folder of skills. */
  isOnlyInLock(dir: string): boolean {
    return !this.targetDirs.includes(dir);
  }

  folderOf(dir: string, slug: string): string {
    return join(this.lock.root, dir, slug);
  }

  /** Whether `DIR/SLUG`, which holds `found`, has anything that no install put there. */
  isEdited(dir: string, slug: string, found: Manifest): boolean {
    const pin = this.lock.get(dir, slug);
    return found.size > 0 && !(pin && matches(pin.manifest, found)) && !this.receipts.covers(dir, slug, found);
  }

  /** Call this before anything in `dirs` is written or removed. */
  prepare(dirs: string[]): void {
    const { root } = this.lock;
    const paths = [...new Set(dirs), RECEIPTS_DIR].map((dir) => join(root, dir));
    for (const path of paths) {
      const real = realPathOf(path);
      // A repository can hold links to anywhere. Those in the home folder are the user's own.
      if (root !== home() && !isLockableDir(pathFrom(root, real))) {
        const advice = 'If you mean to use that folder, name it with --dir.';
        throw new Failure(`${shown(path)} leads through a link to ${real}, outside the project's files.`, advice);
      }
    }
    for (const path of [root, ...paths]) removeLeftovers(path);
  }

  /** The pins of these slugs in the named folders, or all of them if there is no slug. */
  installed(typed: string[]): Locked[] {
    const all = this.lock.list(this.namedDirs);
    const slugs = typed.map((text) => slugOf(text).replace(/@.*/, ''));
    const missing = slugs.filter((slug) => !all.some(({ pin }) => pin.slug === slug));
    if (all.length > 0 && missing.length === 0)
      return all.filter(({ pin }) => slugs.length === 0 || slugs.includes(pin.slug));
    const what = missing.length > 0 ? `no skill "${missing.join('", "')}"` : 'no skills';
    const where = this.namedDirs ? ` in ${this.namedDirs.join(' or ')}` : '';
    throw new Failure(
      isPresent(this.lock.file)
        ? `${shown(this.lock.file)} pins ${what}${where}.`
        : `Nothing is installed: there is no ${shown(this.lock.file)}.`,
      'Install skills with `skillog install SLUG` or `skillog install --all`.',
      'For skills that were installed with --user, or with a --dir outside the project, give that flag again.',
    );
  }
}

/** A path as messages give it: from the working folder if it is below that. */
export function shown(path: string): string {
  const near = pathFrom(process.cwd(), path);
  return near.split('/')[0] === '..' ? path : near;
}

const pathFrom = (root: string, path: string) => relative(root, path).split(sep).join('/') || '.';

const home = () => realPathOf(resolve(io.env.HOME || homedir()));

const hasLock = (folder: string) => isPresent(join(folder, LOCK_FILE));

const selfAndAbove = (path: string): string[] =>
  dirname(path) === path ? [path] : [path, ...selfAndAbove(dirname(path))];

/** Resolves the links in the part of a folder's path that exists. */
function realPathOf(path: string): string {
  if (!existsSync(path)) return join(realPathOf(dirname(path)), basename(path));
  if (!statSync(path).isDirectory()) throw new Failure(`${shown(path)} is a file, so it cannot hold skills.`);
  return realpathSync(path);
}

/**
 * The nearest folder with a lock file, up to the top of the git repository, or else the working folder.
 * The search stays in the repository, so that a stray lock in /tmp or the home folder claims no project.
 */
export function projectRoot(): string {
  const folders = selfAndAbove(process.cwd());
  const top = folders.findIndex((folder) => folder !== home() && isPresent(join(folder, '.git')));
  return folders.slice(0, top + 1).find(hasLock) ?? process.cwd();
}

/** The lock that already lists `dir`; or else the project's, if `dir` is in the project; or else one in `dir`. */
function lockOfDir(dir: string): Lock {
  for (const root of selfAndAbove(dir).filter(hasLock)) {
    const lock = new Lock(root);
    if (lock.list([pathFrom(root, dir)]).length > 0) return lock;
  }
  const root = projectRoot();
  return new Lock(isLockableDir(pathFrom(root, dir)) ? root : dir);
}
