import { QueryClient, QueryClientProvider, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { mayLeave } from '../shell/navigation.js';
import { Shell } from '../shell/shell.js';
import { Failure, isRefusal } from '../ui/failure.js';
import { Loading } from '../ui/states.js';
import { keyFor, takeCode } from './link.js';
import { forgetKey, replaceKey, savedKey, saveKey } from './saved-key.js';
import { clientFor, SessionContext } from './session.js';
import { SignInAgain } from './sign-in-again.js';
import { SignIn } from './sign-in.js';

type Visitor = { key: string } | { refusal: Error | null } | 'following a link';

function returningVisitor(refusal: Error | null = null): Visitor {
  const key = savedKey();
  return key === null ? { refusal } : { key };
}

export function Entrance() {
  const [visitor, setVisitor] = useState(() =>
    location.hash.includes('code=') ? 'following a link' : returningVisitor(),
  );
  function enter(key: string, isRemembered: boolean) {
    saveKey(key, isRemembered);
    setVisitor({ key });
  }

  useEffect(() => {
    function followLink() {
      const code = takeCode();
      if (code === null) return;
      keyFor(code).then(
        (key) => enter(key, false),
        (error: unknown) => setVisitor(returningVisitor(error as Error)),
      );
    }
    followLink();
    addEventListener('hashchange', followLink);
    return () => removeEventListener('hashchange', followLink);
  }, []);

  if (visitor === 'following a link') return <Loading />;
  if ('refusal' in visitor) return <SignIn refusal={visitor.refusal} onKey={enter} />;
  function leave(refusal: Error | null) {
    forgetKey();
    setVisitor({ refusal });
  }
  return <SignedIn key={visitor.key} apiKey={visitor.key} onLeave={leave} />;
}

/** Each sign-in gets its own cache, so nothing that one user loaded is shown to the next. */
function SignedIn({ apiKey, onLeave }: { apiKey: string; onLeave: (refusal: Error | null) => void }) {
  const [{ key, api }, setAccess] = useState(() => ({ key: apiKey, api: clientFor(apiKey) }));
  const [isAsking, setAsking] = useState(false);
  const [cache] = useState(() => {
    // The client retries, and a server on this machine answers while the browser is offline.
    const always = { retry: false, networkMode: 'always' } as const;
    return new QueryClient({ defaultOptions: { queries: always, mutations: always } });
  });
  const { data: me, error, refetch } = useQuery({ queryKey: ['me'], queryFn: () => api.me() }, cache);
  // A key that ends later is reported where it fails, so that an open draft stays on the screen.
  const isShutOut = me === undefined && isRefusal(error, 'unauthenticated');
  useEffect(() => {
    if (isShutOut) onLeave(error);
  }, [isShutOut, error, onLeave]);
  useEffect(() => void cache.invalidateQueries(), [cache, api]);

  if (me === undefined) {
    return (
      <main className="page">
        {error ? (
          <div className="stack">
            <Failure error={error} onRetry={() => void refetch()} />
            <div className="row">
              <button onClick={() => onLeave(null)}>Use another key</button>
            </div>
          </div>
        ) : (
          <Loading />
        )}
      </main>
    );
  }
  function goOnWith(newKey: string) {
    replaceKey(key, newKey);
    setAccess({ key: newKey, api: clientFor(newKey) });
    setAsking(false);
  }
  const signOut = () => {
    if (mayLeave()) onLeave(null);
  };
  return (
    <QueryClientProvider client={cache}>
      <SessionContext value={{ key, api, me, signOut, signInAgain: () => setAsking(true) }}>
        <Shell />
        {isAsking && <SignInAgain onKey={goOnWith} onClose={() => setAsking(false)} />}
      </SessionContext>
    </QueryClientProvider>
  );
}
