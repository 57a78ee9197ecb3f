// Writes the SKILL.md that agents get of a skill that has no imported one.
import { Document, visit } from 'yaml';
import type { JsonObject, SkillContent } from '#api';
import { type Signature, withArgumentKeys, writeArguments, writeDefaults } from './agent-arguments.js';
import { REMARKS_KEY } from './kept-fields.js';
import { bodyOf, listedDescription, withoutExtras } from './own/layout.js';

/** Longer front matter is written on fewer lines, to stay within what the import reads. */
const MAX_LINES = { fields: 4000, comments: 900 };
/** Characters that some YAML parsers reject, and `---`, which ends front matter for some tools. */
const UNSAFE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]|(?<=--)-/g;
const NEEDS_ESCAPES = /[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]|---|^(<<|=)$/u;

export function writeSkillMd(slug: string, content: SkillContent): string {
  return writeDocument(agentFrontMatterOf(slug, content), content);
}

/** The fields that a YAML parser reads from `writeSkillMd`. */
export function agentFrontMatterOf(slug: string, content: SkillContent): JsonObject {
  return { name: slug, description: listedDescription(slug, content.description), ...otherFieldsOf(content) };
}

export function otherFieldsOf(skill: Signature): JsonObject {
  const { [REMARKS_KEY]: remarks, ...fields } = withoutExtras(withArgumentKeys(skill));
  return fields;
}

/** Writes these fields as front matter, with the skill's comments, and then its template. */
export function writeDocument(fields: JsonObject, content: SkillContent): string {
  const body = writeArguments(bodyOf(content.template).body, content) + writeDefaults(content);
  const comments = commentsOf(content).map((line) => `${`# ${line}`.trimEnd()}\n`);
  return `---\n${yamlOf(fields)}${comments.join('')}---\n\n${body}\n`;
}

/** Nothing can be escaped in a comment, so what could end it or the front matter is replaced. */
export function commentsOf({ frontMatter = {} }: Signature): string[] {
  const remarks = frontMatter[REMARKS_KEY];
  if (remarks === undefined) return [];
  const lines = (typeof remarks === 'string' ? remarks : JSON.stringify(remarks)).split('\n');
  return (lines.length > MAX_LINES.comments ? [lines.join(' ')] : lines).map((line) =>
    line
      .replace(/[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/gu, ' ')
      .replace(/-{3,}/g, '--')
      .trimEnd(),
  );
}

function yamlOf(fields: JsonObject): string {
  // Older parsers read `no` as false and `2024-01-01` as a date, so such texts get quotes.
  const document = new Document(fields, { compat: 'yaml-1.1', aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === 'string' && NEEDS_ESCAPES.test(node.value)) node.type ??= 'QUOTE_DOUBLE';
    },
  });
  const write = () => document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
  let yaml = write();
  if (yaml.split('\n').length > MAX_LINES.fields) {
    visit(document, { Collection: (_, node) => void (node.flow = true) });
    yaml = write();
  }
  return yaml.replace(UNSAFE, (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
