import { useEffect } from 'react';
import type { AroundNavHandler } from 'wouter';
import { navigate as setUrl, useSearch } from 'wouter/use-browser-location';

const currentUrl = () => location.pathname + location.search;
const pathOf = (url: string) => new URL(url, location.origin).pathname;

/** The URL of the view that has unsaved changes, if there is one. */
let unsavedUrl: string | undefined;

export const hasUnsavedChanges = (): boolean => unsavedUrl !== undefined;

export const mayLeave = (): boolean =>
  unsavedUrl === undefined || confirm('You have unsaved changes. Leave and lose them?');

const mayGoTo = (url: string) => pathOf(url) === pathOf(unsavedUrl ?? url) || mayLeave();

// wouter cannot block the Back button. This listener is added before wouter's, so it can restore
// the URL before any view is rendered for the new one.
addEventListener('popstate', () => {
  if (!mayGoTo(currentUrl())) history.pushState(null, '', unsavedUrl);
});

addEventListener('beforeunload', (event) => {
  if (unsavedUrl !== undefined) event.preventDefault();
});

/** Makes links, the Back button and a reload ask first while `isUnsaved` is true. */
export function useLeaveGuard(isUnsaved: boolean): void {
  useEffect(() => {
    unsavedUrl = isUnsaved ? currentUrl() : undefined;
    return () => (unsavedUrl = undefined);
  }, [isUnsaved]);
}

/** Goes to `url` without asking, as after a save or a delete. Links go through the guard below. */
export function navigate(url: string): void {
  if (url === currentUrl()) return;
  if (pathOf(url) !== location.pathname) scrollTo(0, 0);
  setUrl(url);
}

export const guardNavigation: AroundNavHandler = (_navigate, url) => {
  if (mayGoTo(url)) navigate(url);
};

/** Reads query parameters. wouter's `useSearchParams` decodes twice, turning `%2541` into `A`. */
export function useQueryParams(): (name: string) => string {
  const params = new URLSearchParams(useSearch());
  return (name) => params.get(name) ?? '';
}

const PAGE_SUFFIX = '-page';

/** The query parameters that put a list on a page after its first. */
export const pageParams = (): string[] =>
  [...new URLSearchParams(location.search).keys()].filter((name) => name.endsWith(PAGE_SUFFIX));

/**
 * Sets query parameters without adding a history entry. An empty value removes its parameter. Lists
 * go back to their first page, since the parameters are their filters.
 */
export function setQuery(changes: Record<string, string>): void {
  setUrl(urlWith({ ...Object.fromEntries(pageParams().map((name) => [name, ''])), ...changes }), { replace: true });
}

function urlWith(changes: Record<string, string>): URL {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === '') url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  return url;
}

/** The page that `list` is on, from 1, and a function that turns to another. It is kept in the URL. */
export function usePageNumber(list: string) {
  const name = list + PAGE_SUFFIX;
  const text = useQueryParams()(name);
  const goTo = (number: number, options?: { replace: boolean }) =>
    setUrl(urlWith({ [name]: number === 1 ? '' : String(number) }), options);
  return [/^[1-9]\d*$/.test(text) ? Number(text) : 1, goTo] as const;
}
