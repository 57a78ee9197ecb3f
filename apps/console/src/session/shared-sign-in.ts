// All tabs of a browser have one sign-in. Local storage says which it is, and holds its secret only if it is
// remembered. Otherwise each tab keeps a copy in its session storage, and hands it to tabs that ask.
import type { Login } from '#login';

export type Credential = { key: string } | { login: Login };

export interface SignIn {
  id: string;
  /** Counts the renewals, so that a tab can tell that its copy holds a spent refresh token. */
  revision: number;
  /** Who is signed in, as in `root in acme`. */
  user: string;
  credential: Credential;
  isRemembered: boolean;
}

type Version = Pick<SignIn, 'id' | 'revision'>;

const STORAGE_KEY = 'skillog.sign-in';

/** How long a tab waits for a copy. One that has just opened waits briefly, since there may be no other tab. */
const WAIT_MS = { opening: 500, signedIn: 5000 };

const tabs = new BroadcastChannel(STORAGE_KEY);
const changes = new EventTarget();

/** Null if nobody is signed in, and undefined until that is known. */
let current: SignIn | null | undefined;
/** What another tab sent last. It may arrive before local storage names it. */
let offered: SignIn | undefined;

export const currentSignIn = () => current;

export function onSignInChange(listener: () => void): () => void {
  changes.addEventListener('change', listener);
  return () => changes.removeEventListener('change', listener);
}

export const isSameVersion = (a?: Version | null, b?: Version | null): boolean =>
  a?.id === b?.id && a?.revision === b?.revision;

/** Sets the sign-in of every tab. Null signs them all out. */
export function shareSignIn(signIn: SignIn | null): void {
  if (signIn === null) localStorage.removeItem(STORAGE_KEY);
  else {
    const { id, revision, isRemembered } = signIn;
    localStorage.setItem(STORAGE_KEY, JSON.stringify(isRemembered ? signIn : { id, revision }));
    tabs.postMessage(signIn);
  }
  adopt(signIn);
}

/** The sign-in as it is now, even if this tab has missed a change, as when it was asleep. */
export async function latestSignIn(): Promise<SignIn | null> {
  if (findCopy() === undefined) {
    tabs.postMessage('ask');
    await new Promise<void>((resolve) => {
      changes.addEventListener('change', () => resolve(), { once: true });
      setTimeout(resolve, current ? WAIT_MS.signedIn : WAIT_MS.opening);
    });
  }
  const signIn = findCopy() ?? null;
  adopt(signIn);
  return signIn;
}

/** Call this once, as the page starts. */
export function followOtherTabs(): void {
  tabs.onmessage = ({ data }: MessageEvent<SignIn | 'ask'>) => {
    if (data !== 'ask') offered = data;
    const copy = findCopy();
    if (copy === undefined) return;
    adopt(copy);
    if (data === 'ask' && copy) tabs.postMessage(copy);
  };
  addEventListener('storage', ({ key }) => {
    if (key === STORAGE_KEY || key === null) void latestSignIn();
  });
  addEventListener('pageshow', () => void latestSignIn());
  void latestSignIn();
}

/** The sign-in that local storage names: null if it names none, and undefined if this tab lacks its secret. */
function findCopy(): SignIn | null | undefined {
  const named = readFrom(localStorage);
  if (named === null) return null;
  const copies = [current, offered, named, readFrom(sessionStorage)];
  return copies.find((copy): copy is SignIn => isSameVersion(copy, named) && 'credential' in (copy ?? {}));
}

function readFrom(storage: Storage): Version | null {
  try {
    return JSON.parse(storage.getItem(STORAGE_KEY) ?? 'null') as Version | null;
  } catch {
    return null;
  }
}

function adopt(signIn: SignIn | null): void {
  if (signIn === current) return;
  if (isSameVersion(offered, current)) offered = undefined;
  current = signIn;
  if (signIn && !signIn.isRemembered) sessionStorage.setItem(STORAGE_KEY, JSON.stringify(signIn));
  else sessionStorage.removeItem(STORAGE_KEY);
  changes.dispatchEvent(new Event('change'));
}
