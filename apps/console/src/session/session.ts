import { createContext, use } from 'react';
import { type Me, SkillogClient } from '#client';

export interface Session {
  key: string;
  api: SkillogClient;
  me: Me;
  signOut: () => void;
  /** Opens a dialog that asks for another key of the same user, and keeps the current view. */
  signInAgain: () => void;
}

/** How long the client retries. A user is waiting, so an error should appear soon. */
const MAX_WAIT_MS = 3000;

export const clientFor = (key: string) => new SkillogClient({ url: location.origin, key, maxWaitMs: MAX_WAIT_MS });

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (session === null) throw new Error('This view needs a session');
  return session;
}
