// The SKILL.md that agents get of a skill: the one that was imported, or else one that is written here.
import { stringify } from 'yaml';
import type { SkillContent } from '#api';
import { latestOf } from './file-skill.js';
import { readSkillFile } from './read.js';

/** Writes a skill that has no `original`. */
export function writeSkillMd(slug: string, { description, frontMatter, template }: SkillContent): string {
  return `---\n${stringify({ name: slug, description, ...frontMatter })}---\n\n${template}\n`;
}

/** Whether the bytes of a SKILL.md say just what the content says, so that they can be its `original`. */
export function statesContent(bytes: Uint8Array, slug: string, content: SkillContent): boolean {
  const [read] = readSkillFile({ segments: [slug, 'SKILL.md'], depth: 0, text: new TextDecoder().decode(bytes) });
  return read !== undefined && 'versions' in read && latestOf(read).content.template === content.template;
}
