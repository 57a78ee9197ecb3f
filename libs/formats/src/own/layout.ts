import { createHash } from 'node:crypto';
import type { JsonObject, SkillContent } from '#api';
import { isObject } from '#contract';
import { CONTENT_FIELDS, type ContentField, contentOfDraft, pickContent } from '#domain';
import { truncate } from '../naming.js';
import { splitPadding } from '../source-text.js';

/** The key under `metadata` that marks a file as Skillog's. It also prefixes each of `EXTRAS`. */
export const METADATA_KEY = 'skillog';
/** The body of an exported file has `$` arguments, as agents read them. */
export const FORMAT_VERSION = '2';
/** The body of a file with this version is a template, with `{{placeholders}}`. */
export const TEMPLATE_VERSION = '1';

/** The key of a content field under `metadata`, after its prefix: `default-params`. */
export const keyOf = (field: string): string => field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** The fields that a SKILL.md has a place for, and those that its folder holds. */
const STATED_ELSEWHERE: ContentField[] = ['name', 'description', 'template', 'files', 'original'];

/** The content fields that a file keeps under `metadata`. */
export const METADATA_FIELDS = CONTENT_FIELDS.filter((field) => !STATED_ELSEWHERE.includes(field));

/** What a SKILL.md has no field for. Each is stored under `metadata`, as in `skillog-strict`. */
export const EXTRAS = [
  ...['name', 'description', ...METADATA_FIELDS.map(keyOf)],
  ...['enabled', 'before', 'after', 'line-ends', 'template', 'base'],
];
export type Extras = Partial<Record<string, string>>;

export type ContentAndEnabled = SkillContent & { enabled: boolean };

/** The longest `description` that the Agent Skills specification allows. */
const MAX_LISTED_DESCRIPTION = 1024;

/** A text file cannot hold half a surrogate pair, and git takes a file with a NUL for binary. */
const storable = (text: string) => text.replace(/[\0\p{Cs}]/gu, '\uFFFD');

/** The `description` field of the file, which other tools need to be short and not empty. */
export const listedDescription = (slug: string, description: string): string =>
  truncate(storable(description).trim(), MAX_LISTED_DESCRIPTION) || `The /${slug} skill`;

/** The file's body. Padding and line endings go in `metadata`, as editors and git change them. */
export const bodyOf = (template: string) => splitPadding(storable(template).replace(/\r\n?/g, '\n'));

export const isMetadataKey = (key: string): boolean => key.toLowerCase() === 'metadata';

/** Front matter without Skillog's own keys, and without `metadata` if it had no others. */
export function withoutExtras(frontMatter: JsonObject): JsonObject {
  const isOwn = (key: string) => key === METADATA_KEY || key.startsWith(`${METADATA_KEY}-`);
  const entries = Object.entries(frontMatter).flatMap(([key, value]): [string, unknown][] => {
    if (!isMetadataKey(key) || !isObject(value) || !Object.keys(value).some(isOwn)) return [[key, value]];
    const others = Object.entries(value).filter(([name]) => !isOwn(name));
    return others.length > 0 ? [[key, Object.fromEntries(others)]] : [];
  });
  return Object.fromEntries(entries);
}

/** Exported files hold this digest, so a field that a skill does not use must not change it. */
export function digestOf(skill: ContentAndEnabled): string {
  const fields = [...Object.values(pickContent(contentOfDraft('', { ...skill, original: null }))), skill.enabled];
  return createHash('sha256').update(JSON.stringify(fields)).digest('hex').slice(0, 16);
}
