// A skill's content is what an author writes and a version fixes. It can hold fields that a newer
// version added. Those are copied from version to version unchanged, so that an edit loses none.
import { SkillContent } from '#api';
import type { VersionText } from './events.js';

/** The fields of content that this version knows. */
export const CONTENT_FIELDS = Object.keys(SkillContent.properties) as (keyof SkillContent)[];

/** The content in a stored body, which is all of it but the salt and the note. */
export function contentOf({ salt, note, ...content }: VersionText & { salt?: string }): SkillContent {
  return content;
}

/** The known content fields that are set in a request or a skill, in the order of their list. */
export function pickContent(from: SkillContent): SkillContent;
export function pickContent(from: Partial<SkillContent>): Partial<SkillContent>;
export function pickContent(from: Partial<SkillContent>): Partial<SkillContent> {
  return Object.fromEntries(
    CONTENT_FIELDS.flatMap((field) => (from[field] === undefined ? [] : [[field, from[field]]])),
  );
}

/** Values are compared as text, because the order of a schema's properties affects a call. */
export function fieldsThatDiffer(a: SkillContent, b: SkillContent, fields = CONTENT_FIELDS): (keyof SkillContent)[] {
  return fields.filter((name) => a[name] !== b[name] && JSON.stringify(a[name]) !== JSON.stringify(b[name]));
}

/** The known fields, and then those that a newer version put into any of these contents. */
export function fieldsIn(...contents: SkillContent[]): (keyof SkillContent)[] {
  return [...new Set([...CONTENT_FIELDS, ...contents.flatMap(Object.keys)])] as (keyof SkillContent)[];
}
