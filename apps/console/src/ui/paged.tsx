import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Listing, ListOptions } from '#client';
import { Loaded } from './failure.js';

const PAGE_SIZE = 50;

interface Props<T> {
  /** Names the list and its filters. When it changes, the list starts again at its first page. */
  name: unknown[];
  list: (options: ListOptions) => Listing<T>;
  empty?: ReactNode;
  children: (items: T[]) => ReactNode;
}

/** One page of a list at a time, so that its length never shows in the page's size or speed. */
export function Paged<T>({ name, list, empty, children }: Props<T>) {
  const id = JSON.stringify(name);
  const [trail, setTrail] = useState({ id, cursors: [] as string[] });
  if (trail.id !== id) setTrail({ id, cursors: [] });
  const cursors = trail.id === id ? trail.cursors : [];
  const cursor = cursors.at(-1);
  const query = useQuery({
    queryKey: [...name, cursor],
    queryFn: () => list({ pageSize: PAGE_SIZE, cursor }).page(),
    placeholderData: keepPreviousData,
  });
  const turnTo = (cursors: string[]) => {
    if (!query.isPlaceholderData) setTrail({ id, cursors });
  };
  return (
    <Loaded query={query}>
      {({ items, next }) => (
        <>
          {items.length === 0 ? empty : children(items)}
          {(next !== null || cursor !== undefined) && (
            <div className="pager">
              <span className="muted">Page {cursors.length + 1}</span>
              <button disabled={cursor === undefined} onClick={() => turnTo(cursors.slice(0, -1))}>
                Previous
              </button>
              <button disabled={next === null} onClick={() => turnTo([...cursors, next ?? ''])}>
                Next
              </button>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}
