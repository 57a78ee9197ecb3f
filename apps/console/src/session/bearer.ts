import { SkillogError } from '#client';
import { hasExpired, loadProtocol, type Login, needsRenewal } from '#login';
import { endLogin } from './access.js';
import { isSameVersion, latestSignIn, onSignInChange, shareSignIn, type SignIn } from './shared-sign-in.js';

const SIGNED_OUT = {
  type: 'about:blank',
  title: 'Signed out',
  status: 401,
  code: 'unauthenticated',
  detail: 'You were signed out in another tab.',
} as const;

/** Local storage may show a renewal to other tabs later than a lock is handed on, so the lock is kept this much longer. */
const LOCK_KEPT_MS = 10_000;

let renewal: Promise<void> | undefined;

/**
 * The key or token to send for `user` now. It rejects if the browser is no longer signed in as that user.
 * A token that cannot be renewed is sent as it is, and the server says when it has expired.
 */
export async function bearerFor(user: string): Promise<string> {
  await renewIfDue(await signInOf(user));
  const { credential } = await signInOf(user);
  return 'key' in credential ? credential.key : credential.login.bearer;
}

async function signInOf(user: string): Promise<SignIn> {
  const signIn = await latestSignIn();
  if (signIn?.user !== user) throw new SkillogError(SIGNED_OUT);
  return signIn;
}

async function renewIfDue(signIn: SignIn): Promise<void> {
  if ('key' in signIn.credential) return;
  const { login } = signIn.credential;
  // An upgrade replaces the scripts, so this one is loaded well before a renewal needs it.
  loadProtocol().catch(() => undefined);
  if (!needsRenewal(login)) return;
  renewal ??= renewInOneTab(signIn, login).finally(() => (renewal = undefined));
  if (hasExpired(login)) await renewal;
  // No request waits for the provider while the token is valid. After a failure, the next request tries again.
  else renewal.catch(() => undefined);
}

/** A refresh token that is used twice ends the login. This resolves as soon as any tab has changed the sign-in. */
function renewInOneTab(signIn: SignIn, login: Login): Promise<void> {
  async function renew() {
    const protocol = await loadProtocol();
    if (!isSameVersion(await latestSignIn(), signIn)) return;
    const credential = { login: await protocol.renew(login) };
    const latest = await latestSignIn();
    if (isSameVersion(latest, signIn)) shareSignIn({ ...signIn, revision: signIn.revision + 1, credential });
    else if (latest?.user !== signIn.user) endLogin(credential);
    await new Promise((resolve) => setTimeout(resolve, LOCK_KEPT_MS));
  }
  return new Promise((resolve, reject) => {
    const stopListening = onSignInChange(resolve);
    const lock = `skillog.renewal.${signIn.id}.${signIn.revision}`;
    void navigator.locks.request(lock, renew).then(resolve, reject).finally(stopListening);
  });
}
