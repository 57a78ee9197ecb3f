import { createHash } from 'node:crypto';
import type { SkillContent } from '#api';
import { CONTENT_FIELDS } from '#domain';
import { shortened } from '../naming.js';
import { trimmed } from '../passage.js';

/** The key under `metadata` that marks Skillog's own file, and the start of its other keys. */
export const MARK = 'skillog';
export const FORMAT_VERSION = '1';

export const EXTRAS = [
  'name',
  'description',
  'input-schema',
  'default-params',
  'strict',
  'enabled',
  'before',
  'after',
  'line-ends',
  'template',
  'base',
] as const;
export type Extra = (typeof EXTRAS)[number];
export type Extras = Partial<Record<Extra, string>>;

export type Switched = SkillContent & { enabled: boolean };

/** The Agent Skills specification's limit. */
const MAX_LISTED_DESCRIPTION = 1024;

/** A text file cannot hold half a surrogate pair, and git takes a file with a NUL for binary. */
const storable = (text: string) => text.replace(/[\0\p{Cs}]/gu, '\uFFFD');

/** What the file shows of a description: never empty, and never too long for other tools. */
export const listedDescription = (slug: string, description: string): string =>
  shortened(storable(description).trim(), MAX_LISTED_DESCRIPTION) || `The /${slug} skill`;

/** What the file shows of a template. Editors and git may change the rest, so that is kept in the front matter. */
export const bodyOf = (template: string) => trimmed(storable(template).replace(/\r\n?/g, '\n'));

/** An exact copy counts only while the body still is what was written for it: an edit wins. */
export function templateOf(body: string, extras: Extras): string {
  if (extras.template !== undefined && bodyOf(extras.template).body === body) return extras.template;
  const text = (extras.before ?? '') + body + (extras.after ?? '');
  return extras['line-ends'] === 'crlf' ? text.replaceAll('\n', '\r\n') : text;
}

export function digestOf(skill: Switched): string {
  const fields = [...CONTENT_FIELDS.map((field) => skill[field]), skill.enabled];
  return createHash('sha256').update(JSON.stringify(fields)).digest('hex').slice(0, 16);
}
