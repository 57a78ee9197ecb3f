import { readFileSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import {
  abbreviateList,
  type Diagnostic,
  type Format,
  formatByName,
  looksLikePrompts,
  type ReadResult,
  readSkillFile,
  resolveSlugConflicts,
} from '#formats';
import { messageOf } from '#server/config';
import { Failure } from '../terminal/output.js';
import { startProgress } from '../terminal/progress.js';
import { decodeText } from '#formats';
import { reservedSlugs } from './options.js';
import { findFiles, type FoundFile } from './walk.js';

/** Room for the largest skill that `export` can write, and for a long Langfuse history. */
const MAX_FILE_MIB = 16;
const MAX_SIBLINGS_LISTED = 5;

export interface LoadedSkill {
  path: string;
  parsed: ReadResult;
}

/** Reads the skills in these files and folders. A file that cannot be read gives its faults. */
export function loadSkills(paths: string[], format?: Format, reserved = reservedSlugs()): LoadedSkill[] {
  const files = findFiles(paths);
  const progress = startProgress('Reading', files.length);
  try {
    const loaded = files.flatMap((file, index) => {
      progress.update(index);
      return parseFile(file, format).map((parsed) => ({ path: file.path, parsed }));
    });
    return resolveSlugConflicts(loaded, reserved);
  } finally {
    progress.finish();
  }
}

function parseFile({ path, depth, siblings, problem }: FoundFile, format: Format | undefined): ReadResult[] {
  const wasNamed = depth === undefined;
  const kind = kindOf(formatByName(basename(path)));
  if (problem?.startsWith('ENOENT')) return unreadable('There is no such file or folder. Check the path, or the link');
  if (problem !== undefined) return unreadable(`It cannot be read: ${problem}`);
  if (!wasNamed && format && kindOf(format) !== kind) return [];

  const text = textOf(path);
  if (typeof text !== 'string') return text;
  const file = { segments: resolve(path).split(/[\\/]/), depth: depth ?? 0, text };
  if (!wasNamed && !looksLikePrompts(file)) return [];
  return readSkillFile(file, format).map((parsed) =>
    'faults' in parsed ? parsed : { ...parsed, warnings: [...warnOfSiblings(siblings), ...parsed.warnings] },
  );
}

/** Groups the formats that a file's name cannot tell apart. */
function kindOf(format: Format | undefined): string {
  if (format === 'gemini' || format === 'dotprompt') return format;
  return format === 'langfuse' || format === 'open-webui' ? 'json' : 'markdown';
}

/** The text of a file, or the result that says why it has none. */
function textOf(path: string): string | ReadResult[] {
  try {
    if (statSync(path).size > MAX_FILE_MIB * 2 ** 20) {
      return unreadable(`It is over the limit of ${MAX_FILE_MIB} MiB. Split it, or leave it out`);
    }
    const text = decodeText(readFileSync(path));
    if (typeof text === 'string') return text;
    return unreadable(`It is not UTF-8 text: it has ${text.cause}. Save it as UTF-8`);
  } catch (error) {
    return unreadable(`It cannot be read: ${messageOf(error)}`);
  }
}

function unreadable(message: string): ReadResult[] {
  return [{ slug: null, faults: [{ code: 'unreadable', line: 1, message }] }];
}

function warnOfSiblings(siblings: string[]): Diagnostic[] {
  if (siblings.length === 0) return [];
  const message = `The files beside it are left out: ${abbreviateList(siblings, MAX_SIBLINGS_LISTED)}`;
  return [{ code: 'files_left_out', line: 1, message }];
}

/** Like `loadSkills`, but fails if it finds nothing, since the path is then probably mistyped. */
export function requireSkills(paths: string[], format?: Format, reserved = reservedSlugs()): LoadedSkill[] {
  const loaded = loadSkills(paths, format, reserved);
  if (loaded.length > 0) return loaded;
  throw new Failure(
    `There are no skill files in ${paths.join(', ')}.`,
    'They are named SKILL.md, *.md, *.prompt.md, *.prompt, *.toml or *.json. Name any other file itself, with --format.',
  );
}
