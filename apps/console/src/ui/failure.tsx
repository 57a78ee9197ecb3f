import type { UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, use, useState } from 'react';
import { type ErrorCode, SkillogError } from '#client';
import { type Session, SessionContext } from '../session/session.js';
import { Loading, Notice } from './states.js';

export const isRefusal = (error: unknown, code: ErrorCode): error is SkillogError & { code: typeof code } =>
  error instanceof SkillogError && error.code === code;

export function Failure({ error, onRetry }: { error: Error | null; onRetry?: () => void }) {
  const session = use(SessionContext);
  if (error === null) return null;
  const retry = onRetry && (
    <button type="button" onClick={onRetry}>
      Try again
    </button>
  );
  if (session && isRefusal(error, 'unauthenticated')) {
    return <EndedKey session={session} reason={error.message} retry={retry} />;
  }
  return (
    <Notice tone="danger" action={retry}>
      {error.message}
    </Notice>
  );
}

function EndedKey({ session, reason, retry }: { session: Session; reason: string; retry: ReactNode }) {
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

/** A query's three states. What has loaded stays on the screen when a refresh fails. */
export function Loaded<T>({ query, children }: { query: UseQueryResult<T>; children: (data: T) => ReactNode }) {
  return (
    <>
      <Failure error={query.error} onRetry={() => void query.refetch()} />
      {query.data === undefined ? query.isPending && <Loading /> : children(query.data)}
    </>
  );
}
