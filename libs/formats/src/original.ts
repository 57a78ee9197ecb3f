// An install writes an imported SKILL.md byte for byte, so it may hold nothing that reviewers miss.
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { parse } from 'yaml';
import { SKILL_MD, type SkillContent } from '#api';
import { isObject } from '#contract';
import { contentOfDraft, fieldsThatDiffer, SKILL_MD_FIELDS } from '#domain';
import { decodeText } from '#text';
import { readMarkdown, yamlLengthOf } from './document.js';
import { type FileSkill, latestOf } from './file-skill.js';
import { tagsIn } from './kept-fields.js';
import { writeSkillFile } from './own/write.js';
import { readSkillFile } from './read.js';

/** These bound the server's work: the front matter's length, and how much longer than its template the file is. */
const MAX_CHARACTERS = { yaml: 32 * 1024, beyondTemplate: 128 * 1024 };

const isUtf16 = (bytes: Uint8Array) => getBOMEncoding(bytes)?.startsWith('utf-16') ?? false;

/**
 * Reviewers see a UTF-16 file decoded, but an agent may read its bytes as ASCII: `扯祥` is then `obey`.
 * Honest text has no long run of such letters, since a Latin letter in UTF-16 comes with a zero byte.
 */
const hidesAsciiText = (bytes: Uint8Array) =>
  isUtf16(bytes) && /[a-z ]{16}/i.test(Buffer.from(bytes).toString('latin1'));

/** Whether the bytes of a SKILL.md say just what the content says, so that they can be its `original`. */
export const statesContent = (bytes: Uint8Array, slug: string, content: SkillContent): boolean =>
  whyNotOriginal(bytes, slug, content) === undefined;

/** Why `statesContent` does not hold, as a clause that can follow "because". */
export function whyNotOriginal(bytes: Uint8Array, slug: string, content: SkillContent): string | undefined {
  const text = decodeText(bytes);
  if (typeof text !== 'string') return `it has ${text.cause}`;
  const { yaml, beyondTemplate } = MAX_CHARACTERS;
  if (text.length > content.template.length + beyondTemplate)
    return `it is over ${beyondTemplate} characters longer than its template`;
  if (yamlLengthOf(text) > yaml) return `its front matter has over ${yaml} characters`;
  if (hidesAsciiText(bytes)) return 'it is UTF-16 whose bytes spell other words when read as UTF-8';

  // A file without `name` is named after its folder, which need not have become the slug.
  for (const folder of new Set([slug, content.name])) {
    const [read] = readSkillFile({ segments: [folder, SKILL_MD], depth: 0, text }, 'agent-skills');
    if (read === undefined || 'faults' in read) continue;
    const stated = contentOfDraft(slug, latestOf(read).content);
    if (fieldsThatDiffer(stated, contentOfDraft(slug, content), SKILL_MD_FIELDS).length > 0) continue;
    if (!read.isOwnFormat) {
      const ambiguous = 'a key in its front matter has two values, is `<<` or is not plain text';
      return readMarkdown(text).isAmbiguous ? ambiguous : undefined;
    }
    const shownTags = [...tagsIn(content.frontMatter), ...(content.tags ?? [])];
    if (isAsExported(text, read) && (stated.tags ?? []).every((tag) => shownTags.includes(tag))) return undefined;
  }
  return 'it says something else than the skill does';
}

/** What keeps an agent that is stricter than the import from loading this file, as a clause like the above. */
export function whyAgentsMaySkip(name: string, bytes: Uint8Array): string | undefined {
  if (name !== SKILL_MD) return `it is named ${name}, and not ${SKILL_MD}`;
  if (isUtf16(bytes)) return 'it is UTF-16, and not UTF-8';
  const yaml = /^---\r?\n(.*?)\r?\n---/s.exec(new TextDecoder().decode(bytes))?.[1];
  if (yaml === undefined) return 'it does not start with front matter';
  try {
    const fields: unknown = parse(yaml, { logLevel: 'error' });
    const lacking = ['name', 'description'].find((key) => !isObject(fields) || typeof fields[key] !== 'string');
    return lacking && `its front matter has no text under \`${lacking}\``;
  } catch {
    return 'its front matter is not valid YAML';
  }
}

/** Skillog's own keys can hold copies that are not used, and its first format has `{{placeholders}}`. */
function isAsExported(text: string, read: FileSkill): boolean {
  const { slug, enabled = true, base = '' } = read;
  return /^[0-9a-f]{16}$/.test(base) && text === writeSkillFile({ ...latestOf(read).content, slug, enabled }, base);
}
