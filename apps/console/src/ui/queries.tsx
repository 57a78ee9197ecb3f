import { keepPreviousData, useMutation, useQuery, useQueryClient, type UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, use, useRef, useState } from 'react';
import { type ErrorCode, type Listing, type ListOptions, SkillogError } from '#client';
import { type Session, SessionContext } from '../session/session.js';
import { Loading, Notice } from './layout.js';

export const isRefusal = (error: unknown, code: ErrorCode): error is SkillogError & { code: typeof code } =>
  error instanceof SkillogError && error.code === code;

/** These refusals end by naming a command, for which the console has a list or a button. */
const messageOf = (error: Error) =>
  isRefusal(error, 'not_found') || isRefusal(error, 'review_required')
    ? error.message.replace(/ [^.]+: skillog .*$/, '')
    : error.message;

export function ErrorNotice({ error, onRetry }: { error: Error | null; onRetry?: () => void }) {
  const session = use(SessionContext);
  if (error === null) return null;
  const retry = onRetry && (
    <button type="button" onClick={onRetry}>
      Try again
    </button>
  );
  if (session && isRefusal(error, 'unauthenticated')) {
    return <ExpiredKeyNotice session={session} reason={error.message} retry={retry} />;
  }
  return (
    <Notice tone="danger" action={retry}>
      {messageOf(error)}
    </Notice>
  );
}

function ExpiredKeyNotice({ session, reason, retry }: { session: Session; reason: string; retry: ReactNode }) {
  const [refusedKey] = useState(session.key);
  if (session.key !== refusedKey) {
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
  /** The query key of the list and its filters. A change of it goes back to the first page. */
  name: unknown[];
  list: (options: ListOptions) => Pick<Listing<T>, 'page'>;
  empty?: ReactNode;
  /** How often to read the page again, for a list that changes by itself. */
  refreshMs?: number;
  children: (items: T[]) => ReactNode;
}

/** Fetches and shows a list one page at a time, so a long list is as fast as a short one. */
export function Paged<T>({ name, list, empty, refreshMs, children }: Props<T>) {
  const id = JSON.stringify(name);
  const [visited, setVisited] = useState({ id, cursors: [] as string[] });
  if (visited.id !== id) setVisited({ id, cursors: [] });
  const cursors = visited.id === id ? visited.cursors : [];
  const cursor = cursors.at(-1);
  const query = useQuery({
    queryKey: [...name, cursor],
    queryFn: () => list({ pageSize: PAGE_SIZE, cursor }).page(),
    placeholderData: keepPreviousData,
    refetchInterval: refreshMs,
  });
  const goToPage = (cursors: string[]) => {
    if (!query.isPlaceholderData) setVisited({ id, cursors });
  };
  return (
    <QueryResult query={query}>
      {({ items, next }) => (
        <>
          {items.length === 0 ? empty : children(items)}
          {(next !== null || cursor !== undefined) && (
            <div className="pager row">
              <span className="muted">Page {cursors.length + 1}</span>
              <button disabled={cursor === undefined} onClick={() => goToPage(cursors.slice(0, -1))}>
                Previous
              </button>
              <button disabled={next === null} onClick={() => goToPage([...cursors, next ?? ''])}>
                Next
              </button>
            </div>
          )}
        </>
      )}
    </QueryResult>
  );
}

/**
 * A mutation that refetches all queries before it counts as done. After a version conflict it
 * refetches only the member lists, because editors merge conflicts themselves.
 */
export function useWrite<Result, Input = void>(
  write: (input: Input) => Promise<Result>,
  onDone?: (result: Result) => void,
) {
  const cache = useQueryClient();
  const isRunning = useRef(false);
  const mutation = useMutation({
    mutationFn: write,
    async onSuccess(result) {
      onDone?.(result);
      // No write changes a skill's usage, and after a delete it could not be read.
      await cache.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'usage' });
    },
    async onError(error) {
      if (isRefusal(error, 'version_conflict')) await cache.invalidateQueries({ queryKey: ['members'] });
      if (isRefusal(error, 'review_closed')) await cache.invalidateQueries();
    },
    onSettled: () => void (isRunning.current = false),
  });
  /** Does nothing while a write is running. A button is disabled only by a later render, which a double click can beat. */
  function mutateOnce(input: Input) {
    if (isRunning.current) return;
    isRunning.current = true;
    mutation.mutate(input);
  }
  return { ...mutation, mutateOnce };
}
