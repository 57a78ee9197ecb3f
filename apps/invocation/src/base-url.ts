/**
 * The URL of a route of an outside service. The base's query is kept: `https://host/ai/?v=1` and
 * `models` give `https://host/ai/models?v=1`. A query can hold a key, so neither URL may reach a
 * log or an error.
 */
export function urlUnder(baseUrl: string, route: string): URL {
  const url = new URL(baseUrl);
  url.pathname = `${url.pathname.replace(/\/+$/, '')}/${route}`;
  return url;
}
