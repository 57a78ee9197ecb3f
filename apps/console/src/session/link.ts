import type { Problem } from '#client';

/** The code of a sign-in link. It leaves the address bar, and with that the tab's history. */
export function takeCode(): string | null {
  const code = new URLSearchParams(location.hash.slice(1)).get('code');
  if (code !== null) history.replaceState(null, '', location.pathname + location.search);
  return code;
}

export async function keyFor(code: string): Promise<string> {
  const response = await fetch('/sign-in', { method: 'POST', body: JSON.stringify({ code }) });
  if (!response.ok) throw new Error(((await response.json()) as Problem).detail);
  return ((await response.json()) as { key: string }).key;
}
