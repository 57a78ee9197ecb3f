import { MAX_DESCRIPTION_CHARACTERS } from '#call';
import type { Remark } from '../file-skill.js';
import type { FrontMatter } from '../front-matter.js';
import { shortened } from '../naming.js';

/** What every format with front matter says in the same way. */
export function describedBy(fields: FrontMatter) {
  const name = fields.get('name');
  const description = fields.get('description');
  return {
    name: name?.text,
    description: description?.text,
    lines: { name: name?.line, description: description?.line },
  };
}

export function namingBy(fields: FrontMatter, place: 'file' | 'folder') {
  const line = fields.get('name')?.line;
  return { line: line ?? 1, wayOut: line ? 'change `name`' : `rename the ${place}, or give it a \`name\`` };
}

export function warnOfFields(fields: FrontMatter): Remark[] {
  const warnings = ['allowed-tools', 'tools'].flatMap((key) => {
    const line = fields.get(key)?.line;
    return line
      ? [{ code: 'tools_not_granted', line, message: `\`${key}\` is left out: a skill grants no tools` }]
      : [];
  });
  const description = fields.get('description');
  return description ? [...warnings, ...warnOfLength(description.text, description.line)] : warnings;
}

export function warnOfLength(description: string, line: number): Remark[] {
  if (shortened(description, MAX_DESCRIPTION_CHARACTERS) === description) return [];
  return [
    { code: 'description_cut', line, message: `The description is cut to ${MAX_DESCRIPTION_CHARACTERS} characters` },
  ];
}
