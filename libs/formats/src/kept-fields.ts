// What a skill keeps of a file's front matter, besides its name and description.
import { isTag, type JsonObject, MAX_TAGS, type SkillContent } from '#api';
import { frontMatterValue, MAX_DESCRIPTION_CHARACTERS, MAX_NAME_CHARACTERS } from '#call';
import { isList, isObject } from '#contract';
import type { Head } from './front-matter.js';
import { truncate } from './naming.js';

/**
 * The key in `frontMatter` of the text that no field holds: comments, and the end of a name or a
 * description that was cut. An agent that opens the file reads that too, so reviewers must see it.
 */
export const REMARKS_KEY = '#';

const OWN_FIELDS = new Map([
  ['name', MAX_NAME_CHARACTERS],
  ['description', MAX_DESCRIPTION_CHARACTERS],
]);

export function frontMatterOf({ fields, remarks }: Head): JsonObject {
  const cutOff = [...OWN_FIELDS].flatMap(([key, limit]) => {
    const text = fields.get(key)?.text.trim() ?? '';
    const kept = truncate(text, limit);
    return kept === text ? [] : [`The ${key} goes on: …${text.slice(kept.length - 1)}`];
  });
  const quoted = fields.get(REMARKS_KEY)?.text ?? [];
  const lines = [...remarks.map((it) => it.trim().replace(/^# ?/, '')), ...cutOff].concat(quoted);
  const kept = [...fields].filter(([key]) => !OWN_FIELDS.has(key) && key !== REMARKS_KEY);
  return {
    ...Object.fromEntries(kept.map(([, { key, value }]) => [key, value])),
    ...(lines.length > 0 && { [REMARKS_KEY]: lines.join('\n') }),
  };
}

/** The valid tags under `tags` and `metadata.tags`, each a list or a text with commas. `Code Review` is `code-review`. */
export function tagsIn(frontMatter: JsonObject = {}): string[] {
  const metadata = frontMatterValue({ frontMatter }, 'metadata');
  const tags = [frontMatter, isObject(metadata) ? metadata : {}]
    .map((it) => frontMatterValue({ frontMatter: it }, 'tags'))
    .flatMap((value) => (isList(value) ? value : typeof value === 'string' ? value.split(/[,，、]/) : []))
    .filter((tag) => typeof tag === 'string' || typeof tag === 'number')
    .map((tag) =>
      (
        String(tag)
          .toLowerCase()
          .normalize()
          .match(/[^\s"'[\]]+/g) ?? []
      )
        .join('-')
        .replace(/^#/, ''),
    );
  return [...new Set(tags.filter(isTag))].slice(0, MAX_TAGS);
}

/** The content fields that this front matter gives. Empty ones are left out, as the server does. */
export function withTags(frontMatter: JsonObject = {}): Pick<SkillContent, 'tags' | 'frontMatter'> {
  const tags = tagsIn(frontMatter);
  return { ...(tags.length > 0 && { tags }), ...(Object.keys(frontMatter).length > 0 && { frontMatter }) };
}
