import { useEffect, useSyncExternalStore } from 'react';

const here = () => location.pathname + location.search;
const pathOf = (address: string) => new URL(address, location.origin).pathname;

const listeners = new Set<() => void>();
let shown = here();
let hasUnsavedWork = false;

export const mayLeave = (): boolean => !hasUnsavedWork || confirm('You have unsaved changes. Leave and lose them?');

const mayGoTo = (address: string) => pathOf(address) === pathOf(shown) || mayLeave();

function show() {
  shown = here();
  for (const listener of listeners) listener();
}

addEventListener('popstate', () => {
  // The browser has moved already, so staying means putting the address back.
  if (mayGoTo(here())) show();
  else history.pushState(null, '', shown);
});

addEventListener('beforeunload', (event) => {
  if (hasUnsavedWork) event.preventDefault();
});

export function navigate(address: string): void {
  if (mayGoTo(address)) navigateWithoutAsking(address);
}

/** For when the work has just been saved, or deleted on purpose. */
export function navigateWithoutAsking(address: string): void {
  if (address === shown) return;
  if (pathOf(address) !== pathOf(shown)) scrollTo(0, 0);
  history.pushState(null, '', address);
  show();
}

/** Changes the query without a new step in the history. An empty value leaves it. */
export function setQuery(changes: Record<string, string>): void {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === '') url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  history.replaceState(null, '', url);
  show();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useAddress() {
  const { pathname, searchParams } = new URL(
    useSyncExternalStore(subscribe, () => shown),
    location.origin,
  );
  return {
    path: pathname,
    segments: pathname.split('/').filter(Boolean),
    query: (name: string) => searchParams.get(name) ?? '',
  };
}

export function useLeaveGuard(isUnsaved: boolean): void {
  useEffect(() => {
    hasUnsavedWork = isUnsaved;
    return () => void (hasUnsavedWork = false);
  }, [isUnsaved]);
}
