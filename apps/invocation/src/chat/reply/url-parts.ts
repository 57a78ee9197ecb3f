import type { OpenUrl } from './open-urls.js';

/** How far past a mask its URL is read. A host name has at most 253 characters. */
export const LOOK_AHEAD = 300;

/** The text of a URL before and after a mask in it. */
export interface UrlParts {
  before: string;
  /** Without the punctuation that ends a sentence or closes a bracket. */
  after: string;
}

const PUNCTUATION_AT_END = /[.,;:!?*_~)\]}>"'`|\\\u3001\u3002\uff09\uff0c]{1,8}$/;
const SCHEME = /^(?:(?:[a-z][a-z\d+.:-]*:)?\/\/)?/i;
/** What may follow a host: a port, then the path. `](http:/` ends a Markdown link's text. */
const AFTER_HOST = String.raw`(?::[\w$\{}]*)?(?:[/?#]|$|\]\(\w+:/)`;
/** Captures the host. It rejects a `\` or an entity before the `@`, on which parsers disagree. */
const AUTHORITY = new RegExp(String.raw`^(?:[^/?#\\&]*@)?(\[[\da-f:.]+\]|[\w.-]*)${AFTER_HOST}`, 'i');
const ENDS_HOST = new RegExp(String.raw`^\]?${AFTER_HOST}`);

/** Splits a URL at a mask. `following` is up to `LOOK_AHEAD` of normalized text after the mask. */
export function partsOf(url: OpenUrl, following: string, isTextEnd: boolean): UrlParts {
  const length = url.lengthIn(following);
  const after = following.slice(0, length);
  // A URL longer than the look-ahead could name any host. The backslash makes every rule reject it.
  if (length === following.length && !isTextEnd) return { before: url.text, after: `${after}\\` };
  return { before: url.text, after: after.replace(PUNCTUATION_AT_END, '') };
}

/** The host in lower case. It is '' for a relative URL, and undefined if it is not certain. */
export function hostOf({ before, after }: UrlParts, value: string): string | undefined {
  const url = (before + value + after).replace(SCHEME, '');
  const host = AUTHORITY.exec(url)?.[1]?.toLowerCase();
  // A browser reads `/\host` as `//host`, as does a renderer that decodes `/&sol;host`.
  return host === '' && !/^[/?#]\w/.test(url) ? undefined : host;
}

/**
 * Whether the mask is the URL's entire host, as in `https://[IP_1]:8080/status`, or at either end
 * of the Markdown link `[https://[IP_1]/](https://[IP_1]/)`.
 */
export function isWholeHost(url: UrlParts, value: string): boolean {
  const link = url.before.lastIndexOf('](');
  const isRepeatedInLink = link >= 0 && hostOf(url, value) === value;
  const before = isRepeatedInLink ? url.before.slice(link + 2) : url.before;
  return /^(?:[^/?#\\&]*@)?\[?$/.test(before.replace(SCHEME, '')) && ENDS_HOST.test(url.after);
}
