// Signing in and out, with a key or a login alike.
import { type ClientOptions, SkillogClient } from '#client';
import { loadProtocol } from '#login';
import { type Credential, currentSignIn, shareSignIn } from './shared-sign-in.js';

/** How long the client retries. A user is waiting, so an error should appear soon. */
const MAX_WAIT_MS = 3000;

export const clientFor = (key: ClientOptions['key']) =>
  new SkillogClient({ url: location.origin, key, maxWaitMs: MAX_WAIT_MS });

/** This is set once a login was ended or refused. The provider may still know the browser, and would let that user straight in. */
const ASKS_WHO = 'skillog.asks-who';

export const mustAskWho = (): boolean => localStorage.getItem(ASKS_WHO) !== null;

export interface SignInOptions {
  isRemembered: boolean;
  /** The only user who may sign in, because the page shows their data and drafts. */
  user?: string | undefined;
}

/** Has the server check a credential, and then signs every tab in with it. Returns the user. */
export async function signIn(credential: Credential, options: SignInOptions): Promise<string> {
  const user = await identify(credential, options.user).catch((error: unknown) => {
    endLogin(credential);
    throw error;
  });
  const old = currentSignIn();
  // Some providers end all of a user's logins with one, so one that its user replaces with another is only forgotten.
  if (old && (old.user !== user || 'key' in credential)) endLogin(old.credential);
  if ('login' in credential) localStorage.removeItem(ASKS_WHO);
  // A page on plain http has no `crypto.randomUUID`.
  const id = crypto.getRandomValues(new Uint32Array(4)).join('-');
  shareSignIn({ id, revision: 0, user, credential, isRemembered: options.isRemembered });
  return user;
}

async function identify(credential: Credential, expected: string | undefined): Promise<string> {
  const [noun, bearer] = 'key' in credential ? ['key', credential.key] : ['login', credential.login.bearer];
  const { userId, org } = await clientFor(bearer).me();
  const user = `${userId} in ${org}`;
  if (expected === undefined || user === expected) return user;
  throw new Error(`This ${noun} is for ${user}, but this page is open for ${expected}.`);
}

/** Signs every tab out at once, without waiting for the provider. */
export function signOut(): void {
  const old = currentSignIn();
  shareSignIn(null);
  if (old) endLogin(old.credential);
}

/** Revokes a login that no tab holds. If the provider cannot be reached, nothing is left to try again with. */
export function endLogin(credential: Credential): void {
  if ('key' in credential) return;
  localStorage.setItem(ASKS_WHO, 'true');
  void loadProtocol()
    .then(({ revoke }) => revoke(credential.login))
    .catch(() => undefined);
}
