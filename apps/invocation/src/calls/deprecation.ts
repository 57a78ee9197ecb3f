import type { Warning } from '#api';
import type { SkillRow } from '#domain';

/** Nobody has reviewed a deprecation's message, so it must never be put where an LLM would read it. */
export function deprecationWarnings({ slug, deprecated }: SkillRow): Warning[] {
  return deprecated === undefined ? [] : [{ code: 'deprecated', message: `/${slug} is deprecated: ${deprecated}` }];
}
