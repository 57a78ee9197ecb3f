import { createHash } from 'node:crypto';
import type { SkillContent } from '#api';
import { CONTENT_FIELDS, pickContent } from '#domain';
import { truncate } from '../naming.js';
import { splitPadding } from '../source-text.js';

/** The key under `metadata` that marks a file as Skillog's. It also prefixes each of `EXTRAS`. */
export const METADATA_KEY = 'skillog';
export const FORMAT_VERSION = '1';

/** The key of a content field under `metadata`, after its prefix: `default-params`. */
export const keyOf = (field: string): string => field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** The content fields that a file keeps only under `metadata`. */
export const METADATA_FIELDS = CONTENT_FIELDS.filter((field) => !['name', 'description', 'template'].includes(field));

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

/** Rebuilds the template. An exact copy in `metadata` is used only if the body was not edited. */
export function templateOf(body: string, extras: Extras): string {
  if (extras.template !== undefined && bodyOf(extras.template).body === body) return extras.template;
  const text = (extras.before ?? '') + body + (extras.after ?? '');
  return extras['line-ends'] === 'crlf' ? text.replaceAll('\n', '\r\n') : text;
}

/** Exported files hold this digest, so a field that a skill does not use must not change it. */
export function digestOf(skill: ContentAndEnabled): string {
  const fields = [...Object.values(pickContent(skill)), skill.enabled];
  return createHash('sha256').update(JSON.stringify(fields)).digest('hex').slice(0, 16);
}
