import { readFileSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import {
  type Format,
  formatByName,
  looksLikePrompts,
  type ReadResult,
  readSkillFile,
  type Diagnostic,
  resolveSlugConflicts,
} from '#formats';
import { Failure, messageOf } from '../terminal/failure.js';
import { startProgress } from '../terminal/progress.js';
import { decodeText } from './decode-text.js';
import { reservedSlugs } from './reserved.js';
import { findFiles, type Found } from './walk.js';

/** Room for the largest skill that `export` can write, and for a long Langfuse history. */
const MAX_FILE_MIB = 16;
const MAX_BESIDE_NAMED = 5;

export interface Loaded {
  path: string;
  reading: ReadResult;
}

/** Every skill in these files and folders, and every fault that hides one. A skill avoids a `reserved` slug if it can. */
export function loadSkills(paths: string[], format?: Format, reserved = reservedSlugs()): Loaded[] {
  const files = findFiles(paths);
  const progress = startProgress('Reading', files.length);
  try {
    const loaded = files.flatMap((file, index) => {
      progress.update(index);
      return readingsOf(file, format).map((reading) => ({ path: file.path, reading }));
    });
    return resolveSlugConflicts(loaded, reserved);
  } finally {
    progress.finish();
  }
}

function readingsOf({ path, depth, beside, problem }: Found, format: Format | undefined): ReadResult[] {
  const wasNamed = depth === undefined;
  const kind = kindOf(formatByName(basename(path)));
  if (problem?.startsWith('ENOENT')) return unreadable('There is no such file or folder. Check the path, or the link');
  if (problem !== undefined) return unreadable(`It cannot be read: ${problem}`);
  if (!wasNamed && format && kindOf(format) !== kind) return [];

  const text = textOf(path);
  if (typeof text !== 'string') return unreadable(text.problem);
  const file = { segments: resolve(path).split(/[\\/]/), depth: depth ?? 0, text };
  if (!wasNamed && !looksLikePrompts(file)) return [];
  return readSkillFile(file, format).map((reading) =>
    'faults' in reading ? reading : { ...reading, warnings: [...warnOfBundle(beside), ...reading.warnings] },
  );
}

const kindOf = (format: Format | undefined) =>
  format === 'gemini' || format === 'dotprompt'
    ? format
    : format === 'langfuse' || format === 'open-webui'
      ? 'json'
      : 'markdown';

function textOf(path: string): string | { problem: string } {
  const notText = { problem: 'It is not UTF-8 text. Save it with the encoding UTF-8' };
  try {
    if (statSync(path).size > MAX_FILE_MIB * 2 ** 20) {
      return { problem: `It is over the limit of ${MAX_FILE_MIB} MiB. Split it, or leave it out` };
    }
    return decodeText(readFileSync(path)) ?? notText;
  } catch (error) {
    return { problem: `It cannot be read: ${messageOf(error)}` };
  }
}

const unreadable = (message: string): ReadResult[] => [
  { slug: null, faults: [{ code: 'unreadable', line: 1, message }] },
];

function warnOfBundle(beside: string[]): Diagnostic[] {
  if (beside.length === 0) return [];
  const more = beside.length > MAX_BESIDE_NAMED ? ` and ${beside.length - MAX_BESIDE_NAMED} more` : '';
  const message = `The files beside it are left out: ${beside.slice(0, MAX_BESIDE_NAMED).join(', ')}${more}`;
  return [{ code: 'files_left_out', line: 1, message }];
}

/** The same, but finding nothing is a failure: the path is probably mistyped. */
export function requireSkills(paths: string[], format?: Format, reserved = reservedSlugs()): Loaded[] {
  const loaded = loadSkills(paths, format, reserved);
  if (loaded.length > 0) return loaded;
  throw new Failure(
    `There are no skill files in ${paths.join(', ')}.`,
    'They are named SKILL.md, *.md, *.prompt.md, *.prompt, *.toml or *.json. Name any other file itself, with --format.',
  );
}
