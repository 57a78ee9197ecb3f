import type { SkillContent } from '#api';

/** One version of a skill, as far as its folder depends on it. */
export interface NamedContent {
  slug: string;
  content: SkillContent;
}

/**
 * Keeps one result for each version. A version's content is one object for as long as a row holds
 * it, so an entry ends with its version's use. A promise that rejects is not kept.
 */
export class VersionCache<T> {
  private readonly entries = new WeakMap<SkillContent, { slug: string; value: T }>();

  get({ slug, content }: NamedContent, make: () => T): T {
    const known = this.entries.get(content);
    if (known?.slug === slug) return known.value;
    const value = make();
    this.entries.set(content, { slug, value });
    if (value instanceof Promise) value.catch(() => this.entries.delete(content));
    return value;
  }
}
