// The lock says what a folder should hold, and a `git pull` can change that. A receipt says what was
// written on this machine, so that a folder which the lock has left behind is not taken for edited.
import { hash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf, isPresent, type Manifest, replaceFile } from './folder.js';

export const RECEIPTS_DIR = '.skillog-installed';
const GITIGNORE = '.gitignore';

/** One small file for each installed folder, in a folder beside the lock that git ignores. */
export class Receipts {
  private readonly folder: string;

  constructor(root: string) {
    this.folder = join(root, RECEIPTS_DIR);
  }

  /** Whether `found` is just what was last installed as `DIR/SLUG`. */
  covers(dir: string, slug: string, found: Manifest): boolean {
    const file = this.fileOf(dir, slug);
    return (
      lstatSync(file, { throwIfNoEntry: false })?.isFile() === true && readFileSync(file, 'utf8') === digestOf(found)
    );
  }

  write(dir: string, slug: string, manifest: Manifest): void {
    if (!isPresent(join(this.folder, GITIGNORE))) replaceFile(join(this.folder, GITIGNORE), '*\n');
    if (!this.covers(dir, slug, manifest)) replaceFile(this.fileOf(dir, slug), digestOf(manifest));
  }

  remove(dir: string, slug: string): void {
    if (!isPresent(this.folder)) return;
    rmSync(this.fileOf(dir, slug), { force: true });
    if (readdirSync(this.folder).every((name) => name === GITIGNORE)) rmSync(this.folder, { recursive: true });
  }

  private fileOf(dir: string, slug: string): string {
    return join(this.folder, hash('sha256', `${dir}/${slug}`));
  }
}
