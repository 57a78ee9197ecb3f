import { keepPreviousData, useMutation, useQuery, useQueryClient, type UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, use, useEffect, useRef, useState } from 'react';
import { type ErrorCode, type Listing, type ListOptions, type Page, SkillogError } from '#client';
import { type Session, SessionContext } from '../session/session.js';
import { usePageNumber } from '../shell/navigation.js';
import { Loading, Notice } from './layout.js';
import { messageOf, messagesOf } from './messages.js';

export const isRefusal = (error: unknown, code: ErrorCode): error is SkillogError & { code: typeof code } =>
  error instanceof SkillogError && error.code === code;

const MAX_MESSAGES = 5;

export function ErrorNotice({ error, onRetry }: { error: Error | null; onRetry?: () => void }) {
  const session = use(SessionContext);
  if (error === null) return null;
  const retry = onRetry && (
    <button type="button" onClick={onRetry}>
      Try again
    </button>
  );
  if (session && isRefusal(error, 'unauthenticated')) {
    return <ExpiredKeyNotice session={session} reason={messageOf(error)} retry={retry} />;
  }
  const messages = messagesOf(error);
  return (
    <Notice tone="danger" action={retry}>
      {messages.slice(0, MAX_MESSAGES).map((message, index) => (
        <p key={index}>{message}</p>
      ))}
      {messages.length > MAX_MESSAGES && <p>and {messages.length - MAX_MESSAGES} more</p>}
    </Notice>
  );
}

function ExpiredKeyNotice({ session, reason, retry }: { session: Session; reason: string; retry: ReactNode }) {
  const [refusedClient] = useState(session.api);
  if (session.api !== refusedClient) {
    return (
      <Notice tone="info" action={retry}>
        You are signed in again, and can repeat what was refused.
      </Notice>
    );
  }
  const action = (
    <button type="button" onClick={session.signInAgain}>
      Sign in again
    </button>
  );
  return (
    <Notice tone="danger" action={action}>
      {reason}
    </Notice>
  );
}

/** Shows a query's spinner, error or data. Loaded data stays on the screen if a refresh fails. */
export function QueryResult<T>({ query, children }: { query: UseQueryResult<T>; children: (data: T) => ReactNode }) {
  return (
    <>
      <ErrorNotice error={query.error} onRetry={() => void query.refetch()} />
      {query.data === undefined ? query.isPending && <Loading /> : children(query.data)}
    </>
  );
}

const PAGE_SIZE = 50;

interface Props<T> {
  /** The query key of the list and its filters. Its first word names the page in the address, as in `keys-page=2`. */
  name: [string, ...unknown[]];
  list: (options: ListOptions) => Pick<Listing<T>, 'page'>;
  empty?: ReactNode;
  /** How often to read the page again, for a list that changes by itself. */
  refreshMs?: number;
  children: (items: T[]) => ReactNode;
}

/** A page with its number, which is lower than the one asked for if the list ends before that. */
type NumberedPage<T> = Page<T> & { number: number };

/** Fetches and shows a list one page at a time, so a long list is as fast as a short one. */
export function Paged<T>({ name, list, empty, refreshMs, children }: Props<T>) {
  const cache = useQueryClient();
  const [wanted, goToPage] = usePageNumber(name[0]);

  /** A page's cursor comes from the page before it, so earlier pages are read too, unless they are cached. */
  async function read({ signal }: { signal: AbortSignal }): Promise<NumberedPage<T>> {
    let cursor: string | undefined;
    for (let number = 1; ; number++) {
      signal.throwIfAborted();
      const cached = number < wanted ? cache.getQueryData<NumberedPage<T>>([...name, number]) : undefined;
      const page = cached?.next ? cached : { ...(await list({ pageSize: PAGE_SIZE, cursor }).page()), number };
      if (number === wanted || page.next === null) return page;
      if (page !== cached) cache.setQueryData([...name, number], page);
      cursor = page.next;
    }
  }
  const query = useQuery({
    queryKey: [...name, wanted],
    queryFn: read,
    placeholderData: keepPreviousData,
    refetchInterval: refreshMs,
  });

  const settled = query.isFetching || query.isPlaceholderData ? undefined : query.data;
  const lastWithItems = settled && Math.max(1, settled.number - (isPastEnd(settled) ? 1 : 0));
  useEffect(() => {
    if (lastWithItems !== undefined && lastWithItems < wanted) goToPage(lastWithItems, { replace: true });
  });

  const turnTo = (number: number) => {
    if (!query.isPlaceholderData) goToPage(number);
  };
  return (
    <QueryResult query={query}>
      {(page) => {
        const { items, next, number } = page;
        if (isPastEnd(page)) return <Loading />;
        return (
          <>
            {items.length === 0 ? empty : children(items)}
            {(next !== null || number > 1) && (
              <div className="pager row">
                <span className="muted">Page {number}</span>
                <button type="button" disabled={number === 1} onClick={() => turnTo(number - 1)}>
                  Previous
                </button>
                <button type="button" disabled={next === null} onClick={() => turnTo(number + 1)}>
                  Next
                </button>
              </div>
            )}
          </>
        );
      }}
    </QueryResult>
  );
}

const isPastEnd = ({ items, next, number }: NumberedPage<unknown>) => number > 1 && items.length === 0 && next === null;

/**
 * A mutation that refetches all queries before it counts as done, and runs one write at a time. It
 * also refetches them when a list turns out to be stale, but not after a conflict between versions,
 * which editors merge themselves.
 */
export function useWrite<Result, Input = void>(
  write: (input: Input) => Promise<Result>,
  onDone?: (result: Result) => void,
) {
  const cache = useQueryClient();
  const isRunning = useRef(false);
  const mutation = useMutation({
    mutationFn: write,
    // A result can be a secret, which should not outlive the view that shows it.
    gcTime: 0,
    async onSuccess(result) {
      onDone?.(result);
      // No write changes a skill's usage, and after a delete it could not be read.
      await cache.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'usage' });
    },
    async onError(error) {
      const isListStale = isRefusal(error, 'version_conflict') && error.problem.currentVersion === undefined;
      if (isListStale || isRefusal(error, 'review_closed')) await cache.invalidateQueries();
    },
    onSettled: () => void (isRunning.current = false),
  });
  /** Does nothing while a write is running. A button is disabled only by a later render, which a second press can beat. */
  const mutate: typeof mutation.mutate = (...call) => {
    if (isRunning.current) return;
    isRunning.current = true;
    mutation.mutate(...call);
  };
  return { ...mutation, mutate, mutateAsync: undefined };
}
