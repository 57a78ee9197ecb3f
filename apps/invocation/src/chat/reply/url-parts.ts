import type { OpenUrl } from './open-urls.js';

/** How far past a mask its URL is read. A host name has at most 253 characters. */
export const LOOK_AHEAD = 300;

/** A URL, cut in two at a mask. */
export interface UrlParts {
  before: string;
  /** Without the punctuation that ends a sentence or closes a bracket. */
  after: string;
}

const PUNCTUATION_AT_END = /[.,;:!?*_~)\]}>"'`|\\\u3001\u3002\uff09\uff0c]{1,8}$/;
const SCHEME = /^(?:(?:[a-z][a-z\d+.:-]*:)?\/\/)?/i;
/** A port, and then the path. The `](http:/` is for a URL that is the text of a Markdown link. */
const AFTER_HOST = String.raw`(?::[\w$\{}]*)?(?:[/?#]|$|\]\(\w+:/)`;
/** Parsers disagree on a backslash or an entity before the `@`, so a URL with one has no certain host. */
const AUTHORITY = new RegExp(String.raw`^(?:[^/?#\\&]*@)?(\[[\da-f:.]+\]|[\w.-]*)${AFTER_HOST}`, 'i');
const ENDS_HOST = new RegExp(String.raw`^\]?${AFTER_HOST}`);

/** `following` is the normalized text after the mask, `LOOK_AHEAD` long unless the text ends before. */
export function partsOf(url: OpenUrl, following: string, isTextEnd: boolean): UrlParts {
  const length = url.lengthIn(following);
  const after = following.slice(0, length);
  // A URL that runs on could end in any host, so it gets an end that no rule accepts.
  if (length === following.length && !isTextEnd) return { before: url.text, after: `${after}\\` };
  return { before: url.text, after: after.replace(PUNCTUATION_AT_END, '') };
}

/** The host in lower case, empty for a relative URL such as `/users?id=`, or undefined if it is not certain. */
export function hostOf({ before, after }: UrlParts, value: string): string | undefined {
  const url = (before + value + after).replace(SCHEME, '');
  const host = AUTHORITY.exec(url)?.[1]?.toLowerCase();
  // A browser reads `/\host` as `//host`, and so does a renderer that decodes the entity in `/&sol;host`.
  return host === '' && !/^[/?#]\w/.test(url) ? undefined : host;
}

/** As in `https://[IP_1]:8080/status`, and at both ends of `[https://[IP_1]/](https://[IP_1]/)`. */
export function isWholeHost(url: UrlParts, value: string): boolean {
  const link = url.before.lastIndexOf('](');
  const isRepeatedInLink = link >= 0 && hostOf(url, value) === value;
  const before = isRepeatedInLink ? url.before.slice(link + 2) : url.before;
  return /^(?:[^/?#\\&]*@)?\[?$/.test(before.replace(SCHEME, '')) && ENDS_HOST.test(url.after);
}
