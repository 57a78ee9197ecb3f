// The lock says what a folder should hold, and a `git pull` can change that. A receipt says what was
// installed on this machine. That tells a folder which the lock has left behind from an edited one,
// and finds the folders that the lock no longer pins.
import { hash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Type } from '@sinclair/typebox';
import { Value } from '@sinclair/typebox/value';
import { hasSkillMd, isPresent, replaceFile } from './folder.js';
import { isLockableDir, LockEntry, lockEntryOf, type Pin, readLockEntry } from './lock.js';

export const RECEIPTS_DIR = '.skillog-installed';
const GITIGNORE = '.gitignore';

export interface Receipt {
  dir: string;
  pin: Pin;
  /** False if the folder held the right files already, so that Skillog only took it into the lock. */
  isWritten: boolean;
}

const Stored = Type.Object({ entry: LockEntry, isWritten: Type.Boolean() });

/** One small file for each installed folder, in a folder beside the lock that git ignores. */
export class Receipts {
  private readonly folder: string;

  constructor(root: string) {
    this.folder = join(root, RECEIPTS_DIR);
  }

  get(dir: string, slug: string): Receipt | undefined {
    return this.read(this.fileOf(dir, slug));
  }

  list(): Receipt[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names.flatMap((name) => this.read(join(this.folder, name)) ?? []);
  }

  write(receipt: Receipt): void {
    const { dir, pin } = receipt;
    if (!isPresent(join(this.folder, GITIGNORE))) replaceFile(join(this.folder, GITIGNORE), '*\n');
    const old = this.get(dir, pin.slug);
    if (!old || textOf(old) !== textOf(receipt)) replaceFile(this.fileOf(dir, pin.slug), textOf(receipt));
  }

  remove(dir: string, slug: string): void {
    if (!isPresent(this.folder)) return;
    rmSync(this.fileOf(dir, slug), { force: true });
    if (readdirSync(this.folder).every((name) => name === GITIGNORE)) rmSync(this.folder, { recursive: true });
  }

  /** A cloned repository can bring receipts, so each is checked as the lock is. A bad one counts as none. */
  private read(file: string): Receipt | undefined {
    const stored = readJson(file);
    if (!Value.Check(Stored, stored)) return undefined;
    const { pin, dirs } = readLockEntry(stored.entry);
    const dir = dirs.find((it) => isLockableDir(it) && this.fileOf(it, pin.slug) === file);
    return dir !== undefined && hasSkillMd(pin.manifest) ? { dir, pin, isWritten: stored.isWritten } : undefined;
  }

  private fileOf(dir: string, slug: string): string {
    return join(this.folder, hash('sha256', `${dir}/${slug}`));
  }
}

const textOf = ({ dir, pin, isWritten }: Receipt) => JSON.stringify({ entry: lockEntryOf(pin, [dir]), isWritten });

function readJson(file: string): unknown {
  try {
    return lstatSync(file).isFile() ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
  } catch {
    return undefined;
  }
}
