import { kinds, LimitQuery, Optional } from '#http';

/** For lists that are paged by a number: a `seq` or a version. */
export class OrderedQuery extends LimitQuery {
  @Optional(kinds.count, 'The `next` of the page before')
  cursor?: string;

  @Optional(kinds.choice(['asc', 'desc']), 'Default: asc, the oldest first')
  order?: string;
}
