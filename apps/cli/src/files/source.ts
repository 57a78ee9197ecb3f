import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, relative, sep } from 'node:path';
import { Failure } from '../terminal/output.js';
import { originOf, rootOf } from './repository.js';

// A source names a folder of skill files. A skill's `syncSource` is the source that manages it.

const MAX_SOURCE_CHARACTERS = 1000;

export interface Source {
  name: string;
  /** True if there is no git origin, so the name holds only for this path on this machine. */
  isLocal: boolean;
}

/**
 * Names a file or folder. In a repository with an origin, every checkout gives the same name, such
 * as `github.com/acme/prompts:team/skills`. Without an origin, each copy gets a name of its own.
 */
export function sourceAt(path: string): Source {
  const real = realpathSync.native(path);
  const root = rootOf(real);
  const origin = originOf(root);
  if (origin === undefined) {
    // Every member can read a source, so the machine's name and the path are hashed.
    const digest = createHash('sha256').update(`${hostname()}:${real}`).digest('hex').slice(0, 12);
    return { name: `local-${digest}:${basename(real)}`, isLocal: true };
  }
  const within = relative(root, real).replaceAll(sep, '/').normalize();
  return { name: within === '' ? origin : `${origin}:${within}`, isLocal: false };
}

/** The source that `--source` names, or else the folder's own. */
export function sourceFor(dir: string, given: string | undefined): Source {
  const source = given === undefined ? sourceAt(dir) : { name: given.trim(), isLocal: false };
  if (source.name === '' || Array.from(source.name).length > MAX_SOURCE_CHARACTERS) {
    throw new Failure(`A source has 1 to ${MAX_SOURCE_CHARACTERS} characters. Give such a name with --source.`);
  }
  if (/:\/\/[^/]*@/.test(source.name)) {
    throw new Failure('Every member can read a source. Take the credentials out of --source.');
  }
  return source;
}
