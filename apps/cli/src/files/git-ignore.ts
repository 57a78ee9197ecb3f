// Tells what git ignores. Where git cannot be asked, the .gitignore files are read directly.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { IgnoreRules } from '#text';
import { listGitFiles, rootOf } from './repository.js';

const ignoresCase = () => process.platform !== 'linux';

/** On macOS and Windows, git may list a path in another letter case or Unicode form than the disk has. */
const comparable = (path: string) => (ignoresCase() ? path.normalize().toLowerCase() : path);

export type IsIgnored = (path: string, isFolder: boolean) => boolean;

/** Keeps what it has read, so one should serve all the folders of a run, and no later run. Paths are real and absolute. */
export class GitIgnore {
  private readonly listings = new Map<string, Set<string> | undefined>();
  private readonly rules = new Map<string, IgnoreRules>();

  /** The test for the files beside a SKILL.md that was found by searching the folder `searched`. */
  besides(skillMd: string, searched: string): IsIgnored {
    const folder = dirname(skillMd);
    const root = repositoryOf(folder);
    // Git lists no more of a repository than was searched, as the rest may be a whole home folder.
    const kept = root === undefined ? undefined : this.keptIn(root.length > searched.length ? root : searched);
    const top = root ?? searched;
    // Rules from above that ignore the SKILL.md itself are not about the skill's files.
    const liesInIgnored = kept ? !kept.has(comparable(skillMd)) : this.rulesIgnore(skillMd, false, top);

    return (path, isFolder) => {
      // A repository inside the folder, such as a submodule, has rules and tracked files of its own.
      const inner = repositoryOf(dirname(path));
      if (inner !== undefined && inner !== root) return this.ignores(path, isFolder, inner, this.keptIn(inner));
      if (liesInIgnored) return !kept?.has(comparable(path)) && this.rulesIgnore(path, isFolder, folder);
      return this.ignores(path, isFolder, top, kept);
    };
  }

  private ignores(path: string, isFolder: boolean, top: string, kept: Set<string> | undefined): boolean {
    if (kept === undefined) return this.rulesIgnore(path, isFolder, top);
    // Git lists no folder that is without files, ignored or not.
    return !kept.has(comparable(path)) && (!isFolder || holdsFile(path));
  }

  private keptIn(folder: string): Set<string> | undefined {
    if (!this.listings.has(folder)) this.listings.set(folder, keptByGit(folder));
    return this.listings.get(folder);
  }

  /** Whether the .gitignore files from `top` downwards ignore this entry, or a folder on the way to it. */
  private rulesIgnore(path: string, isFolder: boolean, top: string): boolean {
    const rules = this.rules.get(top) ?? new IgnoreRules((folder) => gitIgnoreIn(join(top, ...folder)), ignoresCase());
    this.rules.set(top, rules);
    const names = relative(top, path).split(sep);
    return names.some((_, last) => rules.ignores(names.slice(0, last + 1), isFolder || last < names.length - 1));
  }
}

function gitIgnoreIn(folder: string): string {
  const file = join(folder, '.gitignore');
  return existsSync(file) && statSync(file).isFile() ? readFileSync(file, 'utf8') : '';
}

function repositoryOf(folder: string): string | undefined {
  const root = rootOf(folder);
  return existsSync(join(root, '.git')) ? root : undefined;
}

const holdsFile = (folder: string): boolean =>
  readdirSync(folder, { withFileTypes: true }).some((it) => !it.isDirectory() || holdsFile(join(folder, it.name)));

/** The files below `folder` that git tracks or does not ignore, and their folders. Undefined if git fails. */
function keptByGit(folder: string): Set<string> | undefined {
  const files = listGitFiles(folder, '--cached', '--others', '--exclude-standard');
  if (files === undefined) return undefined;
  const kept = new Set<string>();
  for (const file of files) {
    for (let path = comparable(resolve(folder, file)); !kept.has(path); path = dirname(path)) kept.add(path);
  }
  return kept;
}
