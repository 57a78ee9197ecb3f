// The browser's way to an identity provider and back.
import { loadProtocol, type PendingLogin, type Provider } from '#login';
import { mustAskWho, signIn, type SignInOptions } from './access.js';

const CALLBACK = '/callback';
const STORAGE_KEY = 'skillog.pending-login';
/** Starts the `state` of a sign-in in a popup. That state also names the channel to the tab which waits for the answer. */
const POPUP = 'popup.';

interface Departure extends SignInOptions {
  pending: PendingLogin;
  /** The address of the view that was asked for. */
  view: string;
}

async function startAt(provider: Provider, statePrefix?: string) {
  const { start } = await loadProtocol();
  return start(provider, { redirectUri: location.origin + CALLBACK, asksWho: mustAskWho(), statePrefix });
}

async function signInWith(pending: PendingLogin, query: string, options: SignInOptions): Promise<string> {
  const { finish } = await loadProtocol();
  return signIn({ login: await finish(pending, query) }, options);
}

/** Leaves the page. `finishLogin` goes on when the provider sends the user back. */
export async function goToProvider(provider: Provider, options: SignInOptions): Promise<void> {
  const { url, pending } = await startAt(provider);
  const departure: Departure = { ...options, pending, view: location.href };
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify(departure));
  location.assign(url);
}

/** If the page was opened with a provider's answer, takes that out of the history and signs in with it. */
export function finishLogin(): Promise<string> | undefined {
  if (location.pathname !== CALLBACK) return undefined;
  const query = location.search;
  const departure = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? 'null') as Departure | null;
  sessionStorage.removeItem(STORAGE_KEY);
  history.replaceState(null, '', departure?.view ?? '/');
  if (departure?.pending.state === stateOf(query)) return signInWith(departure.pending, query, departure);
  return Promise.reject(new Error('This sign-in was not started in this tab, or was used already. Sign in again.'));
}

/** Signs in while the page stays as it is. It must be called in a click, and never settles if the user closes the popup. */
export async function signInThroughPopup(provider: Provider, options: SignInOptions): Promise<string> {
  const popup = open('', '_blank', 'popup,width=520,height=680');
  if (popup === null) throw new Error('The browser blocked the sign-in window. Allow pop-ups for this site.');
  popup.opener = null;
  const { url, pending } = await startAt(provider, POPUP).catch((error: unknown) => {
    popup.close();
    throw error;
  });
  const channel = new BroadcastChannel(pending.state);
  popup.location.replace(url);
  const { data: query } = await new Promise<MessageEvent<string>>((resolve) => (channel.onmessage = resolve));
  channel.close();
  return signInWith(pending, query, options);
}

/** In the popup, passes the provider's answer to the tab that waits for it. Returns false on any other page. */
export function relayPopupAnswer(): boolean {
  const state = stateOf(location.search);
  if (location.pathname !== CALLBACK || !state.startsWith(POPUP)) return false;
  new BroadcastChannel(state).postMessage(location.search);
  history.replaceState(null, '', '/');
  close();
  return true;
}

const stateOf = (query: string) => new URLSearchParams(query).get('state') ?? '';
