// A skill's content is what an author writes and a version fixes. Its fields are listed once, in
// `SkillContent`. It can also hold fields that a newer version added, which are copied unchanged.
import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { KindGuard } from '@sinclair/typebox';
import { Value } from '@sinclair/typebox/value';
import { type FileEntry, Skill, SkillContent } from '#api';
import type { NewEvent, VersionText } from './events.js';

export type ContentField = keyof SkillContent;

/** The fields that this version knows. */
export const CONTENT_FIELDS = Object.keys(SkillContent.properties) as ContentField[];

const OPTIONAL_FIELDS = CONTENT_FIELDS.filter((field) => KindGuard.IsOptional(SkillContent.properties[field]));

/** The fields that a SKILL.md states. */
export const SKILL_MD_FIELDS: ContentField[] = [
  'name',
  'description',
  'template',
  'inputSchema',
  'defaultParams',
  'frontMatter',
];

/** The empty value of a field's type: `''`, `false`, `0`, `[]` or `{}`. */
export const emptyValueOf = (field: ContentField): unknown => Value.Create(SkillContent.properties[field]);

/** The content in a stored body, which is all of it but the salt, the note and a deprecation. */
export function contentOf({ salt, note, deprecated, ...content }: VersionText & { salt?: string }): SkillContent {
  return content;
}

/** The known content fields that are set in a request or a skill. */
export function pickContent(from: Partial<SkillContent>): Partial<SkillContent> {
  const given = CONTENT_FIELDS.filter((field) => from[field] !== undefined);
  return Object.fromEntries(given.map((field) => [field, from[field]]));
}

/** A new skill's content, with the defaults for what its draft leaves out. */
export function contentOfDraft(slug: string, draft: Partial<SkillContent>): SkillContent {
  const defaults = { name: slug, inputSchema: { type: 'object', properties: {} } };
  return applyPatch({ ...Value.Create(SkillContent), ...defaults }, draft);
}

/** Replaces the fields that the patch has. */
export function applyPatch(base: SkillContent, patch: Partial<SkillContent>): SkillContent {
  const content = { ...base, ...pickContent(patch) };
  if (patch.files) content.files = patch.files.map(inFieldOrder).sort((a, b) => (a.path < b.path ? -1 : 1));
  if (patch.original) content.original = inFieldOrder(patch.original);
  if (base.original && isDeepStrictEqual(content.original, base.original)) {
    // The imported SKILL.md would no longer say what the skill says, and might keep text that is to be erased.
    if (fieldsThatDiffer(withoutEmpty(content), withoutEmpty(base), SKILL_MD_FIELDS).length > 0)
      content.original = null;
  }
  return withoutEmpty(content);
}

/** Contents are compared as text, so the same files must always be written the same way. */
const inFieldOrder = ({ path, size, sha256, executable }: FileEntry): FileEntry => ({ path, size, sha256, executable });

/**
 * An optional field is removed if it is empty, so that a skill which does not use it can still be
 * followed by a registry that does not know it.
 */
function withoutEmpty({ ...content }: SkillContent): SkillContent {
  for (const field of OPTIONAL_FIELDS) {
    if (isDeepStrictEqual(content[field], emptyValueOf(field))) Reflect.deleteProperty(content, field);
  }
  return content;
}

/** A patch that turns `from` into `to`. It empties the optional fields that only `from` has. */
export function patchBetween(from: SkillContent, to: SkillContent): Partial<SkillContent> {
  const used = OPTIONAL_FIELDS.filter((field) => field in from);
  return { ...Object.fromEntries(used.map((field) => [field, emptyValueOf(field)])), ...to };
}

/** Values are compared as text, because the order of a schema's properties affects a call. */
export function fieldsThatDiffer(a: SkillContent, b: SkillContent, fields = CONTENT_FIELDS): ContentField[] {
  return fields.filter((name) => a[name] !== b[name] && JSON.stringify(a[name]) !== JSON.stringify(b[name]));
}

/** The known fields, and then those that a newer version put into any of these contents. */
export function fieldsIn(...contents: SkillContent[]): ContentField[] {
  return [...new Set([...CONTENT_FIELDS, ...contents.flatMap(Object.keys)])] as ContentField[];
}

/** The fields that a newer version put into any of these skills, as the API shows them. */
export const unknownContentIn = (...skills: Skill[]): ContentField[] =>
  fieldsIn(...skills).filter((field) => !Object.hasOwn(Skill.properties, field));

/** What a `SkillPatched` can name in `changed` besides fields of the content. */
const SETTINGS: ReadonlySet<string> = new Set(['enabled', 'scope', 'maintainer', 'syncSource', 'deprecated', 'source']);

/** Whether an event makes a version with the content of the one before it. */
export const keepsContent = ({ type, data }: NewEvent): boolean =>
  type === 'SkillRestored' || (type === 'SkillPatched' && data.changed.every((field) => SETTINGS.has(field)));

const digests = new WeakMap<SkillContent, string>();

/**
 * Two contents are the same if their digests are, whatever the order of their fields. It is cached,
 * because every change at a publisher makes its followers compare all their skills again.
 */
export function digestOf(content: SkillContent): string {
  const fields = () => Object.entries(content).sort(([a], [b]) => (a < b ? -1 : 1));
  const digest = digests.get(content) ?? hash('sha256', JSON.stringify(fields()));
  digests.set(content, digest);
  return digest;
}
