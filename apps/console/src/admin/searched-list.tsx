import type { ReactNode } from 'react';
import type { Page, SearchOptions } from '#client';
import { SearchBox, useSearchText } from '../ui/form.js';
import { Empty } from '../ui/layout.js';
import { Paged } from '../ui/queries.js';

interface Props<T> {
  /** What one item is called. It is also the search's parameter in the address, as in `?member=ana`. */
  noun: string;
  /** Tells this list from others of the same noun. */
  place?: string;
  list: (options: SearchOptions) => { page: () => Promise<Page<T>> };
  /** Shown if there are no items at all. */
  empty: string;
  children: (item: T) => ReactNode;
}

/** A paged list under a search box. The server does the searching. */
export function SearchedList<T>({ noun, place, list, empty, children }: Props<T>) {
  const plural = `${noun}s`;
  const q = useSearchText(noun);
  return (
    <>
      <div className="toolbar row">
        <SearchBox name={noun} label={`Search ${plural}`} placeholder={`Search ${plural}…`} />
      </div>
      <Paged
        name={[plural, place, q]}
        list={(page) => list({ ...page, q })}
        empty={
          q === undefined ? (
            <Empty icon="personal" title={`No ${plural} yet`}>
              {empty}
            </Empty>
          ) : (
            <Empty icon="search" title={`No ${noun} matches`}>
              None has “{q}” in its name.
            </Empty>
          )
        }
      >
        {(items) => <ul className="rows">{items.map(children)}</ul>}
      </Paged>
    </>
  );
}
