import { createContext, use } from 'react';
import { type Me, type Problem, SkillogClient } from '#client';

export interface Session {
  /** The key or token to send now. It is for requests that `api` cannot make. */
  bearer: () => Promise<string>;
  /** Each sign-in has its own client. */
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

const STORAGE_KEY = 'skillog.key';

export const savedKey = (): string | null => sessionStorage.getItem(STORAGE_KEY) ?? localStorage.getItem(STORAGE_KEY);

export function forgetKey(): void {
  sessionStorage.removeItem(STORAGE_KEY);
  localStorage.removeItem(STORAGE_KEY);
}

/** A key that is not remembered goes to session storage, and is lost when the tab closes. */
export function saveKey(key: string, isRemembered: boolean): void {
  forgetKey();
  (isRemembered ? localStorage : sessionStorage).setItem(STORAGE_KEY, key);
}

export const replaceKey = (old: string, key: string): void => saveKey(key, localStorage.getItem(STORAGE_KEY) === old);

/** Reads the `#code=…` of a sign-in link, and removes it from the address bar and the history. */
export function takeSignInCode(): string | null {
  const code = new URLSearchParams(location.hash.slice(1)).get('code');
  if (code !== null) history.replaceState(null, '', location.pathname + location.search);
  return code;
}

export async function redeemCode(code: string): Promise<string> {
  const response = await fetch('/sign-in', { method: 'POST', body: JSON.stringify({ code }) });
  if (!response.ok) throw new Error(((await response.json()) as Problem).detail);
  return ((await response.json()) as { key: string }).key;
}
