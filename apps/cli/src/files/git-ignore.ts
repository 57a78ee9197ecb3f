// Tells what git ignores. The rules are read directly, so they also hold outside a repository.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { io } from '../terminal/io.js';
import { gitDirOf, ownGitDirOf, rootOf } from './repository.js';

const MAX_INDEX_BYTES = 2 ** 28;

const slashed = (from: string, to: string) => relative(from, to).replaceAll(sep, '/');

function rulesIn(...files: string[]): Ignore {
  const rules = ignore({ ignorecase: process.platform !== 'linux', allowRelativePaths: true });
  for (const file of files) if (existsSync(file) && statSync(file).isFile()) rules.add(readFileSync(file, 'utf8'));
  return rules;
}

/** One repository's own rules and tracked files. All paths are real and absolute. */
class Repository {
  readonly excludes: Ignore;
  private index: { bytes: Buffer; isRaw: boolean } | undefined;

  constructor(readonly root: string) {
    const configHome = io.env.XDG_CONFIG_HOME || join(io.env.HOME ?? io.env.USERPROFILE ?? root, '.config');
    const configured = this.git('config', '--path', '--get', 'core.excludesFile')?.toString().trim();
    const usersOwn = configured ? resolve(root, configured) : join(configHome, 'git/ignore');
    this.excludes = rulesIn(usersOwn, join(gitDirOf(root) ?? root, 'info/exclude'));
  }

  /** Whether git tracks this file, or may track something in this folder. */
  tracks(path: string, isFolder: boolean): boolean {
    const { bytes, isRaw } = (this.index ??= this.readIndex());
    const name = Buffer.from(slashed(this.root, path));
    if (isFolder) return bytes.includes(`${name.toString()}/`);
    // In git's index file, a path follows the low byte of its length.
    return bytes.includes(Buffer.concat([Buffer.of(isRaw ? name.length : 0), name, Buffer.of(0)]));
  }

  /** A CI image often has no git, so its index file is searched instead. */
  private readIndex() {
    const listed = this.git('ls-files', '-z');
    if (listed) return { bytes: Buffer.concat([Buffer.of(0), listed]), isRaw: false };
    const file = join(ownGitDirOf(this.root) ?? this.root, 'index');
    return { bytes: existsSync(file) ? readFileSync(file) : Buffer.of(), isRaw: true };
  }

  /** The repository may be someone else's, and its `core.fsmonitor` would name a program to run. */
  private git(...args: string[]): Buffer | undefined {
    const env = Object.fromEntries(Object.entries(io.env).filter(([name]) => !/^GIT_(DIR|WORK_TREE|INDEX)/.test(name)));
    const options = { cwd: this.root, env, maxBuffer: MAX_INDEX_BYTES };
    const { status, stdout } = spawnSync('git', ['-c', 'core.fsmonitor=', ...args], options);
    return status === 0 ? stdout : undefined;
  }
}

export type IsIgnored = (path: string, isFolder: boolean) => boolean;

/** Keeps what it has read, so one should serve all the folders of a run, and no later run. */
export class GitIgnore {
  private readonly repositories = new Map<string, Repository>();
  private readonly rules = new Map<string, Ignore>();

  /**
   * The test for the files beside a SKILL.md. Outside a repository, the rules start at `top`. If
   * the rules above its folder ignore the SKILL.md itself, they are not about the skill's files.
   */
  besides(skillMd: string, top: string): IsIgnored {
    const folder = dirname(skillMd);
    const outer = this.repositoryOf(folder);
    const start = outer?.root ?? top;
    const isInIgnored = start !== folder && this.ignores(skillMd, false, start, outer);
    return (path, isFolder) => {
      // A repository inside the folder, such as a submodule, has rules and an index of its own.
      const repository = this.repositoryOf(dirname(path));
      if (repository && repository !== outer) return this.ignores(path, isFolder, repository.root, repository);
      return this.ignores(path, isFolder, isInIgnored ? folder : start, outer);
    };
  }

  private ignores(path: string, isFolder: boolean, top: string, repository: Repository | undefined): boolean {
    const verdictOf = (rules: Ignore, base: string) => {
      const { ignored, unignored } = rules.test(slashed(base, path) + (isFolder ? '/' : ''));
      return ignored || unignored ? ignored : undefined;
    };
    let verdict: boolean | undefined;
    // The rules nearest to the file come first.
    for (let folder = path; verdict === undefined && folder !== top && folder !== dirname(folder);) {
      folder = dirname(folder);
      verdict = verdictOf(this.rulesOf(folder), folder);
    }
    if (repository?.root === top) verdict ??= verdictOf(repository.excludes, top);
    return verdict === true && !repository?.tracks(path, isFolder);
  }

  private rulesOf(folder: string): Ignore {
    const rules = this.rules.get(folder) ?? rulesIn(join(folder, '.gitignore'));
    this.rules.set(folder, rules);
    return rules;
  }

  private repositoryOf(folder: string): Repository | undefined {
    const root = rootOf(folder);
    if (!this.repositories.has(root) && existsSync(join(root, '.git')))
      this.repositories.set(root, new Repository(root));
    return this.repositories.get(root);
  }
}
