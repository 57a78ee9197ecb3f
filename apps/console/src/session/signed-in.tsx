import { QueryClient, QueryClientProvider, useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { mayLeave } from '../shell/navigation.js';
import { Loading } from '../ui/layout.js';
import { ErrorNotice, isRefusal } from '../ui/queries.js';
import { clientFor } from './access.js';
import { bearerFor } from './bearer.js';
import { SessionContext } from './session.js';
import type { SignIn } from './shared-sign-in.js';
import { SignInAgain } from './sign-in.js';

interface Props {
  signIn: SignIn;
  /** The user has signed out, or the server has rejected the sign-in from the start. */
  onLeave: (rejection: Error | null) => void;
  children: ReactNode;
}

/** Gives the views their session. Each user gets their own cache, so nothing that one loaded is shown to the next. */
export function SignedIn({ signIn, onLeave, children }: Props) {
  const { bearer, api } = useMemo(() => {
    const bearer = () => bearerFor(signIn.user);
    return { bearer, api: clientFor(bearer) };
  }, [signIn]);
  const [ended, setEnded] = useState<SignIn>();
  const [cache] = useState(() => {
    // The client does its own retries, and a server on localhost is reachable while offline.
    const defaults = { retry: false, networkMode: 'always' } as const;
    return new QueryClient({ defaultOptions: { queries: defaults, mutations: defaults } });
  });
  const { data: me, error, refetch } = useQuery({ queryKey: ['me'], queryFn: () => api.me() }, cache);
  // Only a sign-in that fails from the start signs the user out. One that expires later shows an error
  // in place, so that an open draft stays on the screen.
  const isRejected = me === undefined && isRefusal(error, 'unauthenticated');
  useEffect(() => {
    if (isRejected) onLeave(error);
  }, [isRejected, error, onLeave]);
  useEffect(() => void cache.invalidateQueries(), [cache, api]);

  if (me === undefined) {
    return (
      <main className="page stack">
        {error ? (
          <div className="stack">
            <ErrorNotice error={error} onRetry={() => void refetch()} />
            <div className="row">
              <button onClick={() => onLeave(null)}>
                {'key' in signIn.credential ? 'Use another key' : 'Sign in another way'}
              </button>
            </div>
          </div>
        ) : (
          <Loading />
        )}
      </main>
    );
  }
  const signOut = () => {
    if (mayLeave()) onLeave(null);
  };
  return (
    <QueryClientProvider client={cache}>
      <SessionContext value={{ bearer, api, me, signOut, signInAgain: () => setEnded(signIn) }}>
        {children}
        {ended === signIn && <SignInAgain ended={ended} onClose={() => setEnded(undefined)} />}
      </SessionContext>
    </QueryClientProvider>
  );
}
