/** The server's address, with no slash at its end. */
export function baseUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) {
    throw new TypeError("The server's URL must look like http://127.0.0.1:7400, with no password and no query.");
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

/** The address for a route such as `GET /api/skills/:id`, whose `:id` is taken from `input`. A last `*path` may hold slashes. */
export function apiUrl(base: string, route: string, input: Record<string, unknown>): URL {
  const path = route.slice(route.indexOf('/')).replace(/([:*])(\w+)/g, (_, sign: string, name: string) => {
    const value = String(input[name]);
    return (sign === '*' ? value.split('/') : [value]).map(pathSegment).join('/');
  });
  const url = new URL(base + path);
  for (const [name, value] of Object.entries(input.query ?? {})) {
    if (value !== undefined) url.searchParams.set(name, String(value));
  }
  return url;
}

/** URLs resolve `.` and `..` however they are encoded, which would lead to another route. */
function pathSegment(id: string): string {
  if (/^\.{0,2}$/.test(id)) throw new TypeError(`"${id}" cannot be an id.`);
  return encodeURIComponent(id);
}

/**
 * Text as its UTF-8 bytes, which is how `fetch` takes a header. White space at the ends is refused,
 * since HTTP would drop it and so name someone else. The error never quotes the text, which may be
 * a secret.
 */
export function headerValue(what: string, text: string): string {
  if (text === '' || text !== text.trim() || /[\p{Cc}\p{Cs}]/u.test(text)) {
    throw new TypeError(`${what} cannot be empty, hold a control character, or have white space at an end.`);
  }
  return Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join('');
}

export const hexOf = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

/** Browsers offer `randomUUID` only to pages that came over HTTPS. */
export function randomKey(): string {
  return hexOf(crypto.getRandomValues(new Uint8Array(16)));
}

/** A request's JSON, or a form that has the bytes of files after it. */
export function bodyOf(value: unknown, contents: readonly (Uint8Array | Blob)[]): string | FormData {
  const json = JSON.stringify(value);
  if (contents.length === 0) return json;
  const form = new FormData();
  form.append('skill', json);
  for (const bytes of contents) form.append('file', bytes instanceof Blob ? bytes : new Blob([bytes.slice()]));
  return form;
}
