import { createHash } from 'node:crypto';
import anyAscii from 'any-ascii';
import { MAX_SLUG_LENGTH } from '#api';
import { slugOfName } from '#template';
import { atSlug } from './check.js';
import { fileFault, type FileSkill, type ReadResult, type SkillFile, type SlugOrigin } from './file-skill.js';
import { isCommandsFolder, isSkillMd, slugify, truncate } from './naming.js';

const DIGEST_LENGTH = 6;
const MAX_QUOTED = 80;

export interface SlugChoice extends Pick<FileSkill, 'slug' | 'slugOrigin' | 'warnings'> {
  fallbackSlugs: string[];
  /** The original name, if the slug had to drop some of its letters. */
  name?: string;
}

const isCollection = (folder: string) => isCommandsFolder(folder) || /^skills$/i.test(folder);

const losesLetters = (name: string) => /(?![a-zß\d])[\p{L}\p{N}]/u.test(name.normalize('NFKD').toLowerCase());

/**
 * Makes a slug of the first of `names` with a Latin letter or digit, or else of the first with a
 * letter of any script. Each of `qualifiers` gives a fallback slug, such as `git-push` for `push`.
 */
export function chooseSlug(
  names: (string | undefined)[],
  slugOrigin: SlugOrigin,
  qualifiers: string[] = [],
): SlugChoice {
  const given = names.filter((it) => it !== undefined);
  const name = given.find((it) => slugify(it) !== '') ?? given.find(losesLetters) ?? '';
  const isLossy = losesLetters(name);
  const [slug, ...fallbackSlugs] = new Set(
    [slugify(name), ...(isLossy ? transliterationsOf(name) : [])].filter(Boolean),
  );
  if (slug === undefined) {
    throw fileFault(slugOrigin.line, `The name has no letter or digit to make a slug of: ${slugOrigin.advice}`);
  }
  let qualified = slug;
  for (const folder of qualifiers) {
    qualified = slugify(`${slugify(folder) || (transliterationsOf(folder)[0] ?? '')}-${qualified}`);
    fallbackSlugs.push(qualified);
  }
  const message = `"${truncate(name, MAX_QUOTED)}" cannot be a command, so the slug is made from it`;
  const warnings = slugOfName(name) === slug ? [] : [{ code: 'slug_changed', line: slugOrigin.line, message }];
  return { slug, slugOrigin, fallbackSlugs, warnings, ...(isLossy && { name }) };
}

/**
 * Slugs for a name in another script: its transliteration, and then that with a digest, for names
 * that sound alike. Chinese characters are read as Mandarin, so `PDF合并` is `pdf-he-bing`.
 */
function transliterationsOf(name: string): string[] {
  const syllables = truncate(name, MAX_QUOTED)
    .normalize('NFC')
    .replace(/\p{Script=Han}/gu, ' $& ');
  const latin = slugify(anyAscii(syllables)) || 'skill';
  const digest = createHash('sha256').update(name.normalize('NFC')).digest('hex').slice(0, DIGEST_LENGTH);
  return [latin, slugify(`${latin.slice(0, MAX_SLUG_LENGTH - DIGEST_LENGTH - 1)}-${digest}`)];
}

/**
 * The folders that can tell two files of one name apart, innermost first: those below `commands` or
 * `skills`, and then those of the plugin or project, up to the folder that the user named. For
 * `kit/commands/git/push.md` they are `git` and `kit`.
 */
export function qualifiersOf({ segments, depth }: SkillFile): string[] {
  const folders = segments.slice(0, -1);
  const named = folders.length - depth;
  if (isSkillMd(segments.at(-1), folders.at(-1))) folders.pop();
  const collection = folders.findLastIndex(isCollection);
  if (collection === -1) return [];
  const owners = folders.slice(named, collection).filter((folder) => !folder.startsWith('.'));
  return [...owners, ...folders.slice(collection + 1)].reverse();
}

/**
 * Gives each skill whose slug is reserved, or shared with another, its next fallback slug. Every
 * skill in a conflict moves, so the result does not depend on the order of the files. The caller
 * must refuse a conflict that remains.
 */
export function resolveSlugConflicts<T extends { parsed: ReadResult }>(items: T[], reserved: ReadonlySet<string>): T[] {
  const choices = items.map(({ parsed }) => ('faults' in parsed ? [] : [parsed.slug, ...(parsed.fallbackSlugs ?? [])]));
  let conflicts: string[][];
  do {
    conflicts = conflictsAmong(choices, reserved);
    for (const slugs of conflicts) slugs.shift();
  } while (conflicts.length > 0);
  return items.map((item, index) => {
    const { parsed } = item;
    const slug = choices[index]?.[0];
    if ('faults' in parsed || slug === undefined || slug === parsed.slug) return item;
    const cause = reserved.has(parsed.slug) ? 'is reserved for the host chat' : 'is the slug of another file too';
    const message = `/${parsed.slug} ${cause}, so this is /${slug}`;
    const warning = atSlug(parsed, 'slug_changed', message);
    const others = parsed.warnings.filter(({ code }) => code !== warning.code);
    return { ...item, parsed: { ...parsed, slug, warnings: [warning, ...others] } };
  });
}

function conflictsAmong(choices: string[][], reserved: ReadonlySet<string>): string[][] {
  // Copies of one command have the same fallbacks, so they count once: moving cannot separate them.
  const claimants = new Map<string | undefined, Set<string>>();
  for (const slugs of choices)
    claimants.set(slugs[0], (claimants.get(slugs[0]) ?? new Set<string>()).add(slugs.join()));
  return choices.filter(
    ([slug = '', fallback]) => fallback && (reserved.has(slug) || (claimants.get(slug)?.size ?? 0) > 1),
  );
}
