import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { applyPatch } from '#domain';
import {
  abbreviateList,
  type Diagnostic,
  type FileSkill,
  type Format,
  formatByName,
  isSkillMd,
  latestOf,
  looksLikePrompts,
  type ReadFailure,
  readSkillFile,
  resolveSlugConflicts,
  whyAgentsMaySkip,
  whyNotOriginal,
} from '#formats';
import { decodeText } from '#text';
import { messageOf } from '#server/config';
import { Failure } from '../terminal/output.js';
import { startProgress } from '../terminal/progress.js';
import type { LocalSkill } from './content.js';
import { ExportRecords } from './export-record.js';
import { GitIgnore } from './git-ignore.js';
import { reservedSlugs } from './options.js';
import { entryOf, FolderFault, isExecutable, readFolder } from './skill-folder.js';
import { findFiles, type FoundFile } from './walk.js';

/** Room for the largest skill that `export` can write, and for a long Langfuse history. */
const MAX_FILE_MIB = 16;

export interface LoadedSkill extends Pick<FoundFile, 'path' | 'within'> {
  parsed: LocalSkill | ReadFailure;
}

/** What the files of one run share. */
interface Surroundings {
  gitIgnore: GitIgnore;
  records: ExportRecords;
}

/** Reads the skills in these files and folders. A file that cannot be read gives its faults. */
export function loadSkills(paths: string[], format?: Format, reserved = reservedSlugs()): LoadedSkill[] {
  const files = findFiles(paths);
  const surroundings = { gitIgnore: new GitIgnore(), records: new ExportRecords() };
  const progress = startProgress('Reading', files.length);
  try {
    const loaded = files.flatMap((file, index) => {
      progress.update(index);
      return parseFile(file, format, surroundings).map((parsed) => ({ path: file.path, within: file.within, parsed }));
    });
    const resolved = resolveSlugConflicts(withoutNestedCopies(loaded), reserved);
    return withoutNestedClashes(resolved);
  } finally {
    progress.finish();
  }
}

/**
 * A SKILL.md in another skill's folder is one of that skill's files, and is a skill too. It stays
 * only a file if it cannot be read as a skill, or if its slug is that of a skill outside such
 * folders, as in an export. This comes before slugs are resolved, so that it renames no other skill.
 */
function withoutNestedCopies(loaded: LoadedSkill[]): LoadedSkill[] {
  const taken = outerSlugsOf(loaded);
  return keepNested(loaded, (slug) => !taken.has(slug));
}

/** A nested SKILL.md whose slug is still taken once slugs are resolved stays only a file too. */
function withoutNestedClashes(loaded: LoadedSkill[]): LoadedSkill[] {
  const taken = outerSlugsOf(loaded);
  return keepNested(loaded, (slug) => {
    const isFree = !taken.has(slug);
    taken.add(slug);
    return isFree;
  });
}

const outerSlugsOf = (loaded: LoadedSkill[]) =>
  new Set(loaded.filter(({ within }) => within === undefined).map(({ parsed }) => parsed.slug));

/** Keeps the nested skills that are readable and may have their slug. The skill that holds the others warns of them. */
function keepNested(loaded: LoadedSkill[], mayHave: (slug: string) => boolean): LoadedSkill[] {
  const holders = new Set(loaded.filter(({ parsed }) => !('faults' in parsed)).map(({ path }) => path));
  const mere = new Map<string, string[]>();
  const skills = loaded.filter(({ path, within, parsed }) => {
    if (within === undefined || !holders.has(within)) return true;
    const isSkill = !('faults' in parsed) && mayHave(parsed.slug);
    if (!isSkill) mere.set(within, [...(mere.get(within) ?? []), relative(dirname(within), path)]);
    return isSkill;
  });
  return skills.map(({ parsed, ...item }) => {
    const paths = mere.get(item.path);
    if (paths === undefined || 'faults' in parsed) return { ...item, parsed };
    const message = `These are not skills of their own, being unreadable or of a slug that is taken: ${abbreviateList(paths)}`;
    return {
      ...item,
      parsed: { ...parsed, warnings: [...parsed.warnings, { code: 'only_a_file', message }] },
    };
  });
}

function parseFile(found: FoundFile, format: Format | undefined, surroundings: Surroundings): LoadedSkill['parsed'][] {
  const { path, depth, problem } = found;
  const wasNamed = depth === undefined;
  const kind = kindOf(formatByName(basename(path)));
  if (problem?.startsWith('ENOENT')) return unreadable('There is no such file or folder. Check the path, or the link');
  if (problem !== undefined) return unreadable(`It cannot be read: ${problem}`);
  if (!wasNamed && format && kindOf(format) !== kind) return [];

  const bytes = bytesAt(path);
  if (!Buffer.isBuffer(bytes)) return bytes;
  const text = decodeText(bytes);
  if (typeof text !== 'string') return unreadable(`It is not UTF-8 text: it has ${text.cause}. Save it as UTF-8`);
  const file = { segments: resolve(path).split(/[\\/]/), depth: depth ?? 0, text };
  if (!wasNamed && !looksLikePrompts(file)) return [];
  const hasFolder = kindOf(format) === 'markdown' && isSkillMd(file.segments.at(-1), file.segments.at(-2));
  return readSkillFile(file, format).map((parsed) =>
    'faults' in parsed || !hasFolder ? parsed : withFolder(parsed, found, bytes, surroundings),
  );
}

/** Adds the files beside a SKILL.md, the file itself as the original, and what its export recorded. */
function withFolder(
  read: FileSkill,
  { path, depth = 0 }: FoundFile,
  bytes: Buffer,
  { gitIgnore, records }: Surroundings,
): LoadedSkill['parsed'] {
  const [name, folder] = [basename(path), realpathSync.native(dirname(path))];
  const recorded = records.get(folder);
  const exported = recorded?.statedSlug === read.slug ? recorded : undefined;
  const skill = exported ? { ...read, slug: exported.slug, fallbackSlugs: [], base: exported.base } : read;
  const named = realpathSync.native(resolve(path, '../'.repeat(depth + 1)));
  // A linked folder may lie outside the one that was named.
  const top = folder.startsWith(join(named, sep)) ? named : folder;
  const exportedPaths = new Set(exported?.files.flatMap(withItsFolders));
  try {
    const isIgnored = gitIgnore.besides(join(folder, name), top);
    const { files, warnings } = readFolder(
      join(folder, name),
      (place, isFolder) =>
        !exportedPaths.has(relative(folder, place).replaceAll(sep, '/')) && isIgnored(place, isFolder),
    );
    const latest = latestOf(read);
    const whyRewritten = whyNotOriginal(bytes, skill.slug, latest.content);
    const original = whyRewritten === undefined ? entryOf(name, bytes, isExecutable(statSync(path))) : null;
    const versions = [{ ...latest, content: applyPatch(latest.content, { files, original }) }];
    const ofInstall = whyRewritten === undefined ? warnOfSkipping(name, bytes) : warnOfRewriting(read, whyRewritten);
    return { ...skill, folder, versions, warnings: [...warnings, ...ofInstall, ...skill.warnings] };
  } catch (error) {
    return {
      slug: skill.slug,
      faults:
        error instanceof FolderFault
          ? error.faults
          : [unreadableFault(`Its folder cannot be read: ${messageOf(error)}`)],
    };
  }
}

/** A file in Skillog's own format is a source for the skill, so nobody expects it to be installed as it is. */
const warnOfRewriting = ({ isOwnFormat }: FileSkill, cause: string): Diagnostic[] =>
  isOwnFormat ? [] : [{ code: 'rewritten', message: `An install writes this file anew, because ${cause}` }];

function warnOfSkipping(name: string, bytes: Buffer): Diagnostic[] {
  const cause = whyAgentsMaySkip(name, bytes);
  if (cause === undefined) return [];
  return [
    { code: 'agents_may_skip', message: `This file is installed as it is, and agents may skip it because ${cause}` },
  ];
}

const withItsFolders = (path: string) => path.split('/').map((_, index, names) => names.slice(0, index + 1).join('/'));

/** Groups the formats that a file's name cannot tell apart. */
function kindOf(format: Format | undefined): string {
  if (format === 'gemini' || format === 'dotprompt') return format;
  return format === 'langfuse' || format === 'open-webui' ? 'json' : 'markdown';
}

/** The bytes of a file, or the result that says why it has none. */
function bytesAt(path: string): Buffer | ReadFailure[] {
  try {
    if (statSync(path).size <= MAX_FILE_MIB * 2 ** 20) return readFileSync(path);
    return unreadable(`It is over the limit of ${MAX_FILE_MIB} MiB. Split it, or leave it out`);
  } catch (error) {
    return unreadable(`It cannot be read: ${messageOf(error)}`);
  }
}

const unreadableFault = (message: string) => ({ code: 'unreadable', message });

const unreadable = (message: string): ReadFailure[] => [{ slug: null, faults: [unreadableFault(message)] }];

/** Like `loadSkills`, but fails if it finds nothing, since the path is then probably mistyped. */
export function requireSkills(paths: string[], format?: Format, reserved = reservedSlugs()): LoadedSkill[] {
  const loaded = loadSkills(paths, format, reserved);
  if (loaded.length > 0) return loaded;
  throw new Failure(
    `There are no skill files in ${paths.join(', ')}.`,
    'They are named SKILL.md, *.md, *.prompt.md, *.prompt, *.toml or *.json. Name any other file itself, with --format.',
  );
}
