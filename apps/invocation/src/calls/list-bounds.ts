import type { SkillContent } from '#api';
import type { SkillRow } from '#domain';

/** Large, since a client that knows no paging sees only the first page. */
const MAX_LIST_BYTES = 32 * 1024 * 1024;

const sizes = new WeakMap<SkillContent, number>();

/** The size of all of a skill's content but its template. */
export function bytesOf({ content }: SkillRow): number {
  const { name, description, inputSchema, defaultParams } = content;
  const size = sizes.get(content) ?? JSON.stringify([name, description, inputSchema, defaultParams]).length;
  sizes.set(content, size);
  return size;
}

/** For a list that shows all of each skill but its template. */
export const listBounds = (limit: number) => ({ limit, bytesOf, maxBytes: MAX_LIST_BYTES });
