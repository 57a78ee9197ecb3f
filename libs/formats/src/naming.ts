import { MAX_SLUG_LENGTH } from '#api';
import type { SkillFile } from './file-skill.js';
import { proseOf } from './source-text.js';

const MAX_DERIVED_DESCRIPTION = 200;

/** Turns `Città Vecchia` into `citta-vecchia`. It is empty without a Latin letter or a digit. */
export function slugify(name: string): string {
  const plain = name
    .normalize('NFKD')
    .replace(/[\p{M}'’]/gu, '')
    .toLowerCase()
    .replaceAll('ß', 'ss');
  return (plain.match(/[a-z0-9]+/g) ?? []).join('-').slice(0, MAX_SLUG_LENGTH).replace(/-$/, '');
}

export const stemOf = ({ segments }: SkillFile): string => (segments.at(-1) ?? '').replace(/(\.prompt)?\.[a-z]+$/i, '');

export const isCommandsFolder = (name: string): boolean => /(^|[-_])commands$/i.test(name);

/** Whether a file is an Agent Skill. `commands/skill.md` is not: it is the command /skill. */
export const isSkillMd = (name = '', folder = ''): boolean =>
  name === 'SKILL.md' || (name.toLowerCase() === 'skill.md' && folder.toLowerCase() !== 'commands');

/** The name that a file's path gives it: the folder's for a SKILL.md, and otherwise its own. */
export const nameFromPath = (file: SkillFile): string =>
  isSkillMd(file.segments.at(-1), file.segments.at(-2)) ? (file.segments.at(-2) ?? '') : stemOf(file);

/** The folders between `commands` and the file. Undefined if the file is in no such folder. */
export function namespaceOf({ segments }: SkillFile): string[] | undefined {
  const commands = segments.slice(0, -1).findLastIndex(isCommandsFolder);
  return commands === -1 ? undefined : segments.slice(commands + 1, -1);
}

/** Dotprompt keeps text that other prompts include in files such as `_persona.prompt`. */
export const isPartial = (name = ''): boolean => /^_.*\.prompt$/i.test(name);

/** Cuts a text to `limit` code points, ending in an ellipsis if anything was cut. */
export function truncate(text: string, limit: number): string {
  const characters = Array.from(text.slice(0, 2 * limit + 1));
  return characters.length <= limit ? text : `${characters.slice(0, limit - 1).join('')}…`;
}

/** Derives a description from the first heading or line of prose. */
export function descriptionFrom(text: string): string | undefined {
  const line = proseOf(text)
    .split('\n')
    .find((it) => /\p{L}/u.test(it) && !/^\s*(\{\{|<|!|\$ARGUMENTS\s*$)/.test(it));
  return line && truncate(line.replace(/^[\s#>]+/, '').trim(), MAX_DERIVED_DESCRIPTION);
}

/**
 * Makes a name that is valid both in a placeholder and in `key=value`. A number such as `1` becomes
 * `arg1`, because JavaScript reorders an object's numeric keys.
 */
export function parameterName(name: string): string {
  const joined = (name.match(/[\p{L}\p{Nd}_-][\p{L}\p{M}\p{Nd}_-]*/gu) ?? []).join('_');
  return /^\d*$/.test(joined) ? `arg${joined}` : joined;
}
