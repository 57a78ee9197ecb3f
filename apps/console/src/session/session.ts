import { createContext, use } from 'react';
import { type Me, SkillogClient } from '#client';

export interface Session {
  key: string;
  api: SkillogClient;
  me: Me;
  signOut: () => void;
  /** Asks for another key of the same user, and leaves the view as it is. */
  signInAgain: () => void;
}

/** Someone is watching, so a failure is shown soon, with a button to try again. */
const MAX_WAIT_MS = 3000;

export const clientFor = (key: string) => new SkillogClient({ url: location.origin, key, maxWaitMs: MAX_WAIT_MS });

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (session === null) throw new Error('This view needs a session');
  return session;
}
