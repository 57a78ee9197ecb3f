import type { Problem } from '#client';
import { signIn } from './access.js';
import { finishLogin } from './sso.js';

/** Resolves with the user who has signed in, or with the reason why nobody has. */
export type Arrival = Promise<string | Error>;

/** Signs in with what the page was opened with, if anything. Each such thing is used only once. */
export const signInOnArrival = (): Arrival | undefined =>
  (finishLogin() ?? redeemLink() ?? takeOverOldKey())?.catch((error: unknown) => error as Error);

/** Reads the `#code=…` of a sign-in link, and removes it from the address bar and the history. */
function redeemLink(): Promise<string> | undefined {
  const code = new URLSearchParams(location.hash.slice(1)).get('code');
  if (code === null) return undefined;
  history.replaceState(null, '', location.pathname + location.search);
  return keyFor(code).then((key) => signIn({ key }, { isRemembered: false }));
}

async function keyFor(code: string): Promise<string> {
  const response = await fetch('/sign-in', { method: 'POST', body: JSON.stringify({ code }) });
  if (!response.ok) throw new Error(((await response.json()) as Problem).detail);
  return ((await response.json()) as { key: string }).key;
}

/** Earlier versions of the console kept a bare key under this name. */
const OLD_STORAGE_KEY = 'skillog.key';

function takeOverOldKey(): Promise<string> | undefined {
  const remembered = localStorage.getItem(OLD_STORAGE_KEY);
  const key = sessionStorage.getItem(OLD_STORAGE_KEY) ?? remembered;
  if (key === null) return undefined;
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(OLD_STORAGE_KEY);
  return signIn({ key }, { isRemembered: key === remembered });
}
