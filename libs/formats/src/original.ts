// An install writes an imported SKILL.md byte for byte, so it may hold nothing that reviewers miss.
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { SKILL_MD, type SkillContent } from '#api';
import { type ContentField, contentOfDraft, fieldsThatDiffer } from '#domain';
import { decodeText } from './decode-text.js';
import { readMarkdown, yamlLengthOf } from './document.js';
import { type FileSkill, latestOf } from './file-skill.js';
import { tagsIn } from './kept-fields.js';
import { writeSkillFile } from './own/write.js';
import { readSkillFile } from './read.js';

const STATED: ContentField[] = ['name', 'description', 'template', 'inputSchema', 'defaultParams', 'frontMatter'];

/** These bound the server's work: the front matter's length, and how much longer than its template the file is. */
const MAX_CHARACTERS = { yaml: 32 * 1024, beyondTemplate: 128 * 1024 };

/** Chinese characters in UTF-16 can be chosen to spell words for an agent that reads them as UTF-8. */
const WORDS = /[a-z ]{16}/i;

/** Whether the bytes of a SKILL.md say just what the content says, so that they can be its `original`. */
export function statesContent(bytes: Uint8Array, slug: string, content: SkillContent): boolean {
  const text = decodeText(bytes);
  if (typeof text !== 'string' || text.length > content.template.length + MAX_CHARACTERS.beyondTemplate) return false;
  if (yamlLengthOf(text) > MAX_CHARACTERS.yaml) return false;
  if (getBOMEncoding(bytes)?.startsWith('utf-16') && WORDS.test(Buffer.from(bytes).toString('latin1'))) return false;
  // A file without `name` is named after its folder, which need not have become the slug.
  return [...new Set([slug, content.name])].some((folder) => {
    const [read] = readSkillFile({ segments: [folder, SKILL_MD], depth: 0, text }, 'agent-skills');
    if (read === undefined || 'faults' in read) return false;
    const stated = contentOfDraft(slug, latestOf(read).content);
    if (fieldsThatDiffer(stated, contentOfDraft(slug, content), STATED).length > 0) return false;
    if (!read.isOwnFormat) return !readMarkdown(text).isAmbiguous;
    const shownTags = [...tagsIn(content.frontMatter), ...(content.tags ?? [])];
    return isAsExported(text, read) && (stated.tags ?? []).every((tag) => shownTags.includes(tag));
  });
}

/** Skillog's own keys can hold copies that are not used, and its first format has `{{placeholders}}`. */
function isAsExported(text: string, read: FileSkill): boolean {
  const { slug, enabled = true, base = '' } = read;
  return /^[0-9a-f]{16}$/.test(base) && text === writeSkillFile({ ...latestOf(read).content, slug, enabled }, base);
}
