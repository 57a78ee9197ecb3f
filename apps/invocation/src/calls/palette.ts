import type { Page, PaletteItem } from '#api';
import { type CallableSkills, matches, scopeOf } from '#domain';
import { kinds, limitOf, Optional, pageOf, PageQuery } from '#http';
import { listBounds } from './list-bounds.js';

export class PaletteQuery extends PageQuery {
  @Optional(kinds.text, 'Part of the slug, name or description. Slugs that start with it come first')
  q?: string;
}

/** Whole unless a `limit` is given, so that a client which knows no paging still sees all that it can call. */
export function paletteOf(skills: CallableSkills, query: PaletteQuery): Page<PaletteItem> {
  const q = query.q?.replace(/^\//, '').toLowerCase() ?? '';
  const found = skills.all().filter(({ slug, content }) => matches(slug, content, q));
  const bounds = listBounds(limitOf(query, Infinity));
  const page = pageOf(found, query, ({ slug }) => (slug.startsWith(q) ? '0' : '1') + slug, bounds);
  const items = page.items.map((skill) => {
    const { name, description, inputSchema, defaultParams } = skill.content;
    return { slug: skill.slug, name, description, scope: scopeOf(skill), inputSchema, defaultParams };
  });
  return { items, next: page.next };
}
