import type { Page, Skill } from '#api';
import { canRestore, canSee, placeOfReturn, readableVersion, skillOf, viewSkill } from '#domain';
import { decodeCursor, encodeCursor, limitOf, PAGE_BYTES } from '#http';
import type { MemberContext } from '../access/request-context.js';
import { SkillFilter } from './filter.js';
import type { SkillQuery } from './skill.dto.js';

/** A page ends early, perhaps empty, once this many skills have been read from history for it. */
const MAX_READ = 2000;

/** One page of the deleted skills that the caller could restore. Its cost follows the page, not the org's history. */
export function deletedSkills({ org, caller, past }: MemberContext, query: SkillQuery): Page<Skill> {
  const filter = new SkillFilter(query);
  let after = decodeCursor(query.cursor);
  const [slug = '', id = ''] = after.split(' ');
  const items: Skill[] = [];
  const read = { skills: 0, bytes: 0 };
  for (const deleted of past.everDeleted(slug, id)) {
    if (org.get('skills', deleted.id) || !canSee(org, caller, deleted)) continue;
    const place = placeOfReturn(org, deleted.id, deleted, deleted.seq);
    if (!filter.allowsPlace({ ...place, slug: deleted.slug })) continue;
    if (read.skills++ === MAX_READ || read.bytes >= PAGE_BYTES) return { items, next: encodeCursor(after) };
    if (canRestore({ org, caller }, past, deleted.id)) {
      const skill = viewSkill(org, { ...skillOf(readableVersion(past, deleted.id, deleted.version)), ...place });
      read.bytes += JSON.stringify(skill).length;
      if (filter.allows(skill)) {
        if (items.length === limitOf(query)) return { items, next: encodeCursor(after) };
        items.push(skill);
      }
    }
    after = `${deleted.slug} ${deleted.id}`;
  }
  return { items, next: null };
}
