// Which lock file a command uses, which folders it may write in, and what they hold.
import { existsSync, lstatSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, posix, relative, resolve, sep } from 'node:path';
import { listGitFiles } from '../files/repository.js';
import { slugOf } from '../lookup/find-skill.js';
import { io } from '../terminal/io.js';
import { Failure, say } from '../terminal/output.js';
import { AGENTS, dirsOf } from './agents.js';
import { isPresent, type Manifest, manifestChanges, matches, removeLeftovers, scanFolder } from './folder.js';
import { groupByPin, isLockableDir, Lock, LOCK_FILE, nameOf, type Pin } from './lock.js';
import type { PlaceOptions } from './options.js';
import { type Receipt, Receipts, RECEIPTS_DIR } from './receipts.js';

/** A skill of the project and its folders. */
export interface Installed {
  skill: Pin;
  dirs: string[];
  /** Whether the lock no longer pins these folders, although Skillog wrote them for it. */
  isDropped?: boolean;
}

/** What is at `DIR/SLUG` on this machine. */
export interface FolderState {
  dir: string;
  folder: string;
  found: Manifest;
  /** The version that the folder holds, apart from edits. It has none if it is missing or was never installed. */
  base: Pin | undefined;
  /** Whether the folder has anything that no install put there. */
  isEdited: boolean;
  /** Whether the lock pins other files than those of `base`, as after a `git pull`. */
  isBehind: boolean;
}

export class Project {
  readonly lock: Lock;
  readonly receipts: Receipts;
  /** The folders that `--dir` or `--agent` name, as the lock spells them. */
  readonly namedDirs: string[] | undefined;
  private readonly locksByRoot = new Map<string, Lock>();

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

  /** Whether the lock is one that a team commits, unlike the home folder's or that of a `--dir` elsewhere. */
  get isShared(): boolean {
    return this.lock.root !== home() && this.lock.root === projectRoot();
  }

  stateOf(dir: string, slug: string): FolderState {
    const folder = this.folderOf(dir, slug);
    const found = scanFolder(folder);
    const pin = this.lock.get(dir, slug);
    // A pull moves a committed folder along with the lock, and leaves an ignored one at its receipt.
    // So the base is whichever of the two the folder is closer to.
    const [closest] = (found.size > 0 ? [this.receipts.get(dir, slug)?.pin, pin] : [])
      .flatMap((base) => (base ? { base, edits: manifestChanges(base.manifest, found).length } : []))
      .sort((a, b) => a.edits - b.edits);
    const base = closest?.base;
    const isBehind = base !== undefined && pin !== undefined && !matches(pin.manifest, base.manifest);
    return { dir, folder, found, base, isEdited: found.size > 0 && closest?.edits !== 0, isBehind };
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

  /** The skills in the named folders that Skillog wrote for this lock, and that it no longer pins. */
  dropped(): Installed[] {
    const own = this.unpinned().filter((receipt) => this.holdsFolder(receipt) && !this.reasonToDisown(receipt));
    const pins = own.map(({ dir, pin }): [string, Pin] => [posix.join(dir, pin.slug), pin]);
    return groupByPin(pins).map(({ pin, dirs }) => ({ skill: pin, dirs, isDropped: true }));
  }

  /** Forgets each folder that is no longer pinned and that is gone, or is not Skillog's to remove. */
  forgetDisowned(): void {
    this.prepare([]);
    for (const receipt of this.unpinned()) {
      const { dir, pin } = receipt;
      if (this.holdsFolder(receipt)) {
        const reason = this.reasonToDisown(receipt);
        if (reason === undefined) continue;
        say(`warning: ${shown(this.folderOf(dir, pin.slug))} is no longer pinned, but stays, since ${reason}.`);
      }
      this.receipts.remove(dir, pin.slug);
    }
  }

  /** The pinned and then the dropped skills in the named folders: those that `typed` names, or else all. */
  installed(typed: string[]): Installed[] {
    const all = [...this.lock.list(this.namedDirs).map(({ pin, dirs }) => ({ skill: pin, dirs })), ...this.dropped()];
    const names = typed.map(slugOf);
    const isNamed = ({ skill }: Installed, name: string) => name === skill.slug || name === nameOf(skill);
    const missing = names.filter((name) => !all.some((it) => isNamed(it, name)));
    if (all.length > 0 && missing.length === 0) {
      return all.filter((it) => names.length === 0 || names.some((name) => isNamed(it, name)));
    }
    for (const name of missing) {
      const other = all.find(({ skill }) => name.startsWith(`${skill.slug}@`))?.skill;
      if (!other) continue;
      const advice = `To change its label, run \`skillog install ${name}\`. Otherwise name it as ${other.slug}.`;
      throw new Failure(`${nameOf(other)} is installed, not ${name}.`, advice);
    }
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

  private unpinned(): Receipt[] {
    const isNamed = (dir: string) => this.namedDirs?.includes(dir) ?? true;
    return this.receipts.list().filter(({ dir, pin }) => isNamed(dir) && !this.lock.get(dir, pin.slug));
  }

  private holdsFolder({ dir, pin }: Receipt): boolean {
    const folder = this.folderOf(dir, pin.slug);
    return existsSync(folder) && lstatSync(folder).isDirectory();
  }

  /** Why a folder is not Skillog's to remove, although it has a receipt. */
  private reasonToDisown({ dir, pin: { slug }, isWritten }: Receipt): string | undefined {
    if (!isWritten) return 'Skillog did not write it';
    const folder = realpathSync.native(this.folderOf(dir, slug));
    if (isTracked(this.lock.root, folder)) return 'git tracks it';
    // Another lock can pin the same folder, and so can this one through a link.
    for (const root of selfAndAbove(dirname(folder)).filter(hasLock)) {
      const lock = this.locksByRoot.get(root) ?? new Lock(root);
      this.locksByRoot.set(root, lock);
      const paths = lock.dirsOf(slug).map((other) => join(root, other, slug));
      const same = paths.find((path) => existsSync(path) && realpathSync.native(path) === folder);
      if (same !== undefined) return `${shown(lock.file)} pins it as ${pathFrom(root, same)}`;
    }
    return undefined;
  }
}

const isTracked = (root: string, path: string) => listGitFiles(root, '--error-unmatch', '--', path) !== undefined;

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

/** The top of the git repository around the working folder. A repository of the home folder is no project. */
export const repositoryTop = (): string | undefined =>
  selfAndAbove(process.cwd()).find((folder) => folder !== home() && isPresent(join(folder, '.git')));

/**
 * The nearest folder with a lock file, up to the top of the git repository, or else the working folder.
 * The search stays in the repository, so that a stray lock in /tmp or the home folder claims no project.
 * If a pull has removed the lock along with its last skill, the receipts show where it was.
 */
export function projectRoot(): string {
  const above = selfAndAbove(process.cwd());
  const folders = above.slice(0, above.indexOf(repositoryTop() ?? process.cwd()) + 1);
  return folders.find(hasLock) ?? folders.find((folder) => isPresent(join(folder, RECEIPTS_DIR))) ?? process.cwd();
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
