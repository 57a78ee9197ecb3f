import { DEFAULT_PAGE_SIZE, invalidRequest, type Page, type PageQuery, type SearchQuery } from '#api';

/** A page ends early once it holds this much. */
export const PAGE_BYTES = 4 * 1024 * 1024;

export interface Bounds<T> {
  limit: number;
  /** For items that can be large. */
  bytesOf?: (item: T) => number;
  maxBytes?: number;
}

export const limitOf = (query: Pick<PageQuery, 'limit'>, otherwise = DEFAULT_PAGE_SIZE): number =>
  query.limit ?? otherwise;

/** The first items that fit a page. `items` must go on past `limit` if there are more. */
export function takePage<T>(items: Iterable<T>, { limit, bytesOf, maxBytes = PAGE_BYTES }: Bounds<T>) {
  const taken: T[] = [];
  let bytes = 0;
  for (const item of items) {
    if (taken.length === limit || bytes >= maxBytes) return { taken, hasMore: true };
    taken.push(item);
    bytes += bytesOf?.(item) ?? 0;
  }
  return { taken, hasMore: false };
}

/**
 * One page of the items, in the order of their keys, which must be unique. The cursor is the last
 * key given, so an item that stays is listed exactly once, whatever comes and goes between pages.
 */
export function pageOf<T>(
  items: T[],
  query: PageQuery,
  keyOf: (item: T) => string,
  bounds?: Partial<Bounds<T>>,
): Page<T> {
  const after = decodeCursor(query.cursor);
  const rest = items
    .map((item) => ({ item, key: keyOf(item) }))
    .filter(({ key }) => key > after)
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ item }) => item);
  const { taken, hasMore } = takePage(rest, { limit: limitOf(query), ...bounds });
  const last = hasMore ? taken.at(-1) : undefined;
  return { items: taken, next: last === undefined ? null : encodeCursor(keyOf(last)) };
}

/** The items that have the query's `q` in any of their texts, letter case aside. */
export function matching<T>(items: T[], { q = '' }: SearchQuery, textsOf: (item: T) => (string | null)[]): T[] {
  const wanted = q.trim().toLowerCase();
  return items.filter((item) => textsOf(item).some((text) => text?.toLowerCase().includes(wanted)));
}

/** One page of the items whose key matches the query's `q`. */
export function searchedPageOf<T>(items: T[], query: SearchQuery, keyOf: (item: T) => string): Page<T> {
  const found = matching(items, query, (item) => [keyOf(item)]);
  return pageOf(found, query, keyOf);
}

const CURSOR_PREFIX = 'after:';

export const encodeCursor = (key: string): string => Buffer.from(CURSOR_PREFIX + key).toString('base64url');

/** The key after which a page starts. */
export function decodeCursor(cursor: string | undefined): string {
  if (cursor === undefined) return '';
  const key = Buffer.from(cursor, 'base64url').toString().slice(CURSOR_PREFIX.length);
  if (encodeCursor(key) === cursor) return key;
  throw invalidRequest('cursor', 'must be the `next` of an earlier page');
}
