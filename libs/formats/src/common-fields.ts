import { MAX_DESCRIPTION_CHARACTERS } from '#call';
import type { Diagnostic } from './file-skill.js';
import type { FrontMatter } from './front-matter.js';
import { truncate } from './naming.js';
import { abbreviateList } from './source-text.js';

/** Reads `name` and `description`, which all formats with front matter share. */
export function nameAndDescriptionOf(fields: FrontMatter) {
  const name = fields.get('name');
  const description = fields.get('description');
  return {
    name: name?.text,
    description: description?.text,
    lines: { name: name?.line, description: description?.line, frontMatter: 1 },
  };
}

export function slugOriginOf(fields: FrontMatter, place: 'file' | 'folder') {
  const line = fields.get('name')?.line;
  return { line: line ?? 1, advice: line ? 'change `name`' : `rename the ${place}, or give it a \`name\`` };
}

const TOOL_KEYS = ['allowed-tools', 'tools'];

/** Warns of front matter that is dropped. `used` lists the keys that the caller has read or kept. */
export function warnOfFields(fields: FrontMatter, used: string[] = []): Diagnostic[] {
  const tools = TOOL_KEYS.flatMap((key) => {
    const line = fields.get(key)?.line;
    return line
      ? [{ code: 'tools_not_granted', line, message: `\`${key}\` is left out: a skill grants no tools` }]
      : [];
  });
  const others = [...fields].filter(([key]) => !['name', 'description', ...TOOL_KEYS, ...used].includes(key));
  return [
    ...tools,
    ...warnOfSettings(
      others.map(([key]) => key),
      others[0]?.[1].line ?? 1,
    ),
    ...warnOfCuts(fields),
  ];
}

/** The same for a format whose front matter is all kept. */
export function warnOfKeptFields(fields: FrontMatter): Diagnostic[] {
  const line = fields.get('allowed-tools')?.line;
  const message = '`allowed-tools` holds only where the skill is installed: a call grants no tools';
  return [...(line ? [{ code: 'tools_not_granted', line, message }] : []), ...warnOfCuts(fields)];
}

function warnOfCuts(fields: FrontMatter): Diagnostic[] {
  const description = fields.get('description');
  return [...warnOfComments(fields), ...(description ? warnOfLength(description.text, description.line) : [])];
}

export function warnOfSettings(keys: string[], line: number): Diagnostic[] {
  if (keys.length === 0) return [];
  const message = `A skill has no place for these, so they are left out: ${abbreviateList(keys)}`;
  return [{ code: 'settings_left_out', line, message }];
}

/** Warns of unquoted YAML such as `description: Post to #releases`, where ` #` starts a comment. */
export function warnOfComments(fields: FrontMatter): Diagnostic[] {
  return ['name', 'description', 'argument-hint'].flatMap((key) => {
    const { source = [], text = '', line = 1 } = fields.get(key) ?? {};
    const typed = source.filter((it) => !it.startsWith('#')).join(' ');
    const isQuoted = /^[^:]*:\s*["'|>]/.test(typed);
    if (isQuoted || !/\s#/.test(typed) || /(^|\s)#/.test(text)) return [];
    const message = `YAML reads # as the start of a comment, so \`${key}\` ends there. Put the value in quotes to keep the rest`;
    return [{ code: 'cut_at_comment', line, message }];
  });
}

export function warnOfLength(description: string, line: number): Diagnostic[] {
  if (truncate(description, MAX_DESCRIPTION_CHARACTERS) === description) return [];
  return [
    { code: 'description_cut', line, message: `The description is cut to ${MAX_DESCRIPTION_CHARACTERS} characters` },
  ];
}
