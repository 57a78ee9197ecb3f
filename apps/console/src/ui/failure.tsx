import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { type ErrorCode, SkillogError } from '#client';
import { Loading, Notice } from './states.js';

export const isRefusal = (error: unknown, code: ErrorCode): error is SkillogError & { code: typeof code } =>
  error instanceof SkillogError && error.code === code;

export function Failure({ error, onRetry }: { error: Error | null; onRetry?: () => void }) {
  if (error === null) return null;
  const action = isRefusal(error, 'unauthenticated') ? (
    <button type="button" onClick={() => location.reload()}>
      Sign in again
    </button>
  ) : (
    onRetry && (
      <button type="button" onClick={onRetry}>
        Try again
      </button>
    )
  );
  return (
    <Notice tone="danger" action={action}>
      {error.message}
    </Notice>
  );
}

/** A query's three states. What has loaded stays on the screen when a refresh fails. */
export function Loaded<T>({ query, children }: { query: UseQueryResult<T>; children: (data: T) => ReactNode }) {
  return (
    <>
      <Failure error={query.error} onRetry={() => void query.refetch()} />
      {query.data === undefined ? query.isPending && <Loading /> : children(query.data)}
    </>
  );
}
