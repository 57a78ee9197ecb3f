import { QueryClient, QueryClientProvider, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import * as session from './session/session.js';
import { SignIn, SignInAgain } from './session/sign-in.js';
import { mayLeave } from './shell/navigation.js';
import { Shell } from './shell/shell.js';
import { Loading } from './ui/layout.js';
import { ErrorNotice, isRefusal } from './ui/queries.js';

/** Signed in, signed out (with the reason, if a key was refused), or redeeming a sign-in link. */
type AuthState = { key: string } | { refusal: Error | null } | 'redeeming';

function restoreAuth(refusal: Error | null = null): AuthState {
  const key = session.savedKey();
  return key === null ? { refusal } : { key };
}

export function App() {
  const [auth, setAuth] = useState(() => (location.hash.includes('code=') ? 'redeeming' : restoreAuth()));
  function signIn(key: string, isRemembered: boolean) {
    session.saveKey(key, isRemembered);
    setAuth({ key });
  }

  useEffect(() => {
    function redeemLink() {
      const code = session.takeSignInCode();
      if (code === null) return;
      session.redeemCode(code).then(
        (key) => signIn(key, false),
        (error: unknown) => setAuth(restoreAuth(error as Error)),
      );
    }
    redeemLink();
    addEventListener('hashchange', redeemLink);
    return () => removeEventListener('hashchange', redeemLink);
  }, []);

  if (auth === 'redeeming') return <Loading />;
  if ('refusal' in auth) return <SignIn refusal={auth.refusal} onKey={signIn} />;
  function signOut(refusal: Error | null) {
    session.forgetKey();
    setAuth({ refusal });
  }
  return <SignedIn key={auth.key} apiKey={auth.key} onSignOut={signOut} />;
}

/** Each sign-in gets its own cache, so nothing that one user loaded is shown to the next. */
function SignedIn({ apiKey, onSignOut }: { apiKey: string; onSignOut: (refusal: Error | null) => void }) {
  const [{ key, api }, setAccess] = useState(() => ({ key: apiKey, api: session.clientFor(apiKey) }));
  const [isReauthenticating, setReauthenticating] = useState(false);
  const [cache] = useState(() => {
    // The client does its own retries, and a server on localhost is reachable while offline.
    const defaults = { retry: false, networkMode: 'always' } as const;
    return new QueryClient({ defaultOptions: { queries: defaults, mutations: defaults } });
  });
  const { data: me, error, refetch } = useQuery({ queryKey: ['me'], queryFn: () => api.me() }, cache);
  // Only a key that fails from the start signs the user out. One that expires later shows an error
  // in place, so that an open draft stays on the screen.
  const isKeyRejected = me === undefined && isRefusal(error, 'unauthenticated');
  useEffect(() => {
    if (isKeyRejected) onSignOut(error);
  }, [isKeyRejected, error, onSignOut]);
  useEffect(() => void cache.invalidateQueries(), [cache, api]);

  if (me === undefined) {
    return (
      <main className="page stack">
        {error ? (
          <div className="stack">
            <ErrorNotice error={error} onRetry={() => void refetch()} />
            <div className="row">
              <button onClick={() => onSignOut(null)}>Use another key</button>
            </div>
          </div>
        ) : (
          <Loading />
        )}
      </main>
    );
  }
  function switchKey(newKey: string) {
    session.replaceKey(key, newKey);
    setAccess({ key: newKey, api: session.clientFor(newKey) });
    setReauthenticating(false);
  }
  const signOut = () => {
    if (mayLeave()) onSignOut(null);
  };
  return (
    <QueryClientProvider client={cache}>
      <session.SessionContext
        value={{ bearer: () => Promise.resolve(key), api, me, signOut, signInAgain: () => setReauthenticating(true) }}
      >
        <Shell />
        {isReauthenticating && <SignInAgain onKey={switchKey} onClose={() => setReauthenticating(false)} />}
      </session.SessionContext>
    </QueryClientProvider>
  );
}
