import { useEffect, useState, useSyncExternalStore } from 'react';
import { signOut } from './session/access.js';
import { type Arrival, signInOnArrival } from './session/arrival.js';
import { currentSignIn, onSignInChange, shareSignIn, type SignIn } from './session/shared-sign-in.js';
import { SignedOutCover, SignInPage } from './session/sign-in.js';
import { SignedIn } from './session/signed-in.js';
import { hasUnsavedChanges } from './shell/navigation.js';
import { Shell } from './shell/shell.js';
import { Loading } from './ui/layout.js';

/** `arrival` is a sign-in that began as the page opened, as with a link or a provider's answer. */
export function App({ arrival }: { arrival: Arrival | undefined }) {
  const shared = useSyncExternalStore(onSignInChange, currentSignIn);
  const [isArriving, setArriving] = useState(arrival !== undefined);
  const [refusal, setRefusal] = useState<Error | null>(null);
  // Once a tab has a user, only a sign-in in that very tab gives it another.
  const [user, setUser] = useState<string>();
  // The sign-in whose views are open. It outlasts the shared one while they have unsaved changes.
  const [shown, setShown] = useState<SignIn>();

  useEffect(() => {
    function follow(signingIn: Arrival | undefined) {
      void signingIn?.then((outcome) => {
        if (outcome instanceof Error) setRefusal(outcome);
        else if (!hasUnsavedChanges()) setUser(outcome);
        setArriving(false);
      });
    }
    follow(arrival);
    const followLink = () => follow(signInOnArrival());
    addEventListener('hashchange', followLink);
    return () => removeEventListener('hashchange', followLink);
  }, [arrival]);

  if (isArriving || shared === undefined) return <Loading />;
  const own = shared !== null && (user ?? shared.user) === shared.user ? shared : undefined;
  if (own ? own.id !== shown?.id : shown && !hasUnsavedChanges()) {
    setShown(own);
    setUser(own?.user ?? user);
    setRefusal(null);
  }
  if (shown === undefined) return <SignInPage refusal={refusal} otherUser={shared?.user} onSignedIn={setUser} />;

  function leave(rejection: Error | null) {
    // What the server has rejected needs no revoking, and its user may sign in again unasked.
    if (rejection) shareSignIn(null);
    else signOut();
    setShown(undefined);
    setRefusal(rejection);
  }
  return (
    <>
      <SignedIn key={shown.user} signIn={shown} onLeave={leave}>
        <Shell />
      </SignedIn>
      {!own && <SignedOutCover ended={shown} onDiscard={() => setShown(undefined)} />}
    </>
  );
}
