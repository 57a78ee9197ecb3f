import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { io } from '../terminal/io.js';

const URL_FORM = /^[a-z][a-z\d+.-]*:\/\//i;
/** As in `git@github.com:acme/prompts.git`. A slash before the colon makes it a local path. */
const SCP_FORM = /^(?:[^/]*@)?(\[[^\]]+\]|[^/:]+):(.*)$/;
/** As in `gcrypt::https://example.com/prompts`, where `gcrypt` is a program that git runs. */
const TRANSPORT_HELPER = /^[a-z][a-z\d+.-]*::/i;
const ORIGIN_URL = /^\s*\[remote\s+"origin"\][^[]*?^\s*url\s*=\s*(?:"([^"\n]*)"|([^#;\n]*))/im;

const MAX_LISTING_BYTES = 2 ** 28;

const origins = new Map<string, string | undefined>();

/** The top folder of the git checkout that holds `path`, or else the file system's root. */
export function rootOf(path: string): string {
  return existsSync(join(path, '.git')) || path === dirname(path) ? path : rootOf(dirname(path));
}

/** The paths that `git ls-files` gives in a folder, or undefined if git fails. */
export function listGitFiles(folder: string, ...options: string[]): string[] | undefined {
  // The repository may be someone else's. Its config can name a program to run as a file monitor, and
  // one to fetch missing objects with, so both are turned off.
  const args = ['-C', folder, '-c', 'core.fsmonitor=', '--literal-pathspecs', 'ls-files', '-z', ...options];
  const inherited = Object.entries(io.env).filter(([name]) => !/^GIT_(DIR|WORK_TREE|INDEX)/.test(name));
  const env = { ...Object.fromEntries(inherited), GIT_ALLOW_PROTOCOL: 'none' };
  const { status, stdout } = spawnSync('git', args, { env, encoding: 'utf8', maxBuffer: MAX_LISTING_BYTES });
  return status === 0 ? stdout.split('\0') : undefined;
}

/** The host and path of the remote `origin`, such as `github.com/acme/prompts`, if it exists. */
export function originOf(root: string): string | undefined {
  if (!origins.has(root)) origins.set(root, readOrigin(root));
  return origins.get(root);
}

/**
 * The config file is read directly, because a CI image often has no git, or one that distrusts a
 * mounted checkout. Git is asked only for what the file leaves open: an alias such as
 * `gh:acme/prompts`, or an included file.
 */
function readOrigin(root: string): string | undefined {
  const gitDir = gitDirOf(root);
  if (gitDir === undefined) return undefined;
  const [, quoted, bare] = ORIGIN_URL.exec(textOf(join(gitDir, 'config'))) ?? [];
  const written = hostAndPathOf(quoted ?? bare ?? '', root);
  if (written?.split('/')[0]?.includes('.')) return written;
  const git = spawnSync('git', ['--git-dir', gitDir, 'remote', 'get-url', 'origin'], { encoding: 'utf8' });
  return git.status === 0 ? hostAndPathOf(git.stdout, root) : written;
}

/** Finds the folder with git's config. In a worktree or submodule, `.git` is a file naming it. */
function gitDirOf(root: string): string | undefined {
  const dotGit = join(root, '.git');
  if (statSync(dotGit, { throwIfNoEntry: false })?.isDirectory()) return dotGit;
  const named = /^gitdir: (.+)/.exec(textOf(dotGit))?.[1];
  return named && resolve(root, named, textOf(resolve(root, named, 'commondir')).trim());
}

const textOf = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : '');

/**
 * Normalizes a remote's address, dropping the scheme, credentials, port and `.git`. The result is
 * in lower case, because the large hosts ignore case. A local remote gives only its path.
 */
export function hostAndPathOf(remote: string, root: string): string | undefined {
  const address = remote.trim().replace(TRANSPORT_HELPER, '');
  if (address === '') return undefined;
  const parts = URL_FORM.test(address) ? partsOfUrl(address) : (SCP_FORM.exec(address)?.slice(1) ?? ['', address]);
  if (parts === undefined) return undefined;
  const [host = '', path = ''] = parts;
  const name = host === '' ? resolve(root, path) : `${host}/${path}`.toLowerCase();
  return name.replace(/\/+/g, '/').replace(/\/?(\.git)?\/?$/, '');
}

function partsOfUrl(address: string): string[] | undefined {
  try {
    const { hostname, pathname } = new URL(address);
    return [hostname, decodeURIComponent(pathname)];
  } catch {
    // No part of a malformed address is used, since it may be a password.
    return undefined;
  }
}
