import { createContext, use } from 'react';
import type { Me, SkillogClient } from '#client';

export interface Session {
  /** The key or token to send now. It is for requests that `api` cannot make. */
  bearer: () => Promise<string>;
  /** Each sign-in has its own client. */
  api: SkillogClient;
  me: Me;
  signOut: () => void;
  /** Opens a dialog in which the same user signs in anew, and keeps the current view. */
  signInAgain: () => void;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (session === null) throw new Error('This view needs a session');
  return session;
}
