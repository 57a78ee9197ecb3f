import type { Span } from '../finding.js';
import { matchAt } from '../match-at.js';
import { looksRandom, readsAsWords } from './readability.js';
import { isExpression, isStandIn } from './secret-values.js';

/** What leads up to a list of cookies: `Cookie: `, `"set-cookie": ["`, `setHeader("Cookie", "`, `cookies={`, `-b '`. */
const LIST_START =
  /cookies?(?:[-_]?(?:header|string|jar))?[\\"'\]]{0,3}[ \t]{0,8}(?:=>|:=|[:=,(]|\s)[\s\\"'`[{$]{0,24}| -b \$?["']?/gi;
/** One cookie or attribute, as `name=value` or as `"name": "value"`. */
const COOKIE = /([\w.$%[\]-]{1,128})(?:(?:=\\?"?|["']: ?["'])([^\s;,"'`\\]{0,4096}))?/y;
const SEPARATOR = /\\?["']?[;,][\s"']{0,24}/y;
/** The rest of a value that holds spaces or JSON, such as the date of `Expires`. */
const REST_OF_VALUE = /[^;\n]{1,256}; /y;

const SESSION_NAME = /sess|sid|auth|token|jwt|[cx]srf|login|logged|remember|identity|secret|ticket|key/i;
/** The attributes of `Set-Cookie`, and the cookies of web analytics. */
const HARMLESS_NAME = /^(?:path|domain|expires|max-age|samesite|_ga\w*|_gid|_gcl\w*|_fbp|__utm\w)$/i;
const MIN_SESSION = 6;
const MIN_RANDOM = 16;

function isSession(name: string, value: string): boolean {
  if (value.length < MIN_SESSION || HARMLESS_NAME.test(name) || isStandIn(value)) return false;
  if (isExpression(value)) return false;
  return SESSION_NAME.test(name)
    ? /\d/.test(value) || !readsAsWords(value)
    : value.length >= MIN_RANDOM && looksRandom(value);
}

/** The values of cookies that can sign someone in: those named like a session, and any that are long and random. */
export function cookiesIn(text: string): Span[] {
  const spans: Span[] = [];
  for (let from = 0; matchAt(LIST_START, text, from);) {
    from = LIST_START.lastIndex;
    let isList = false;
    for (let cookie = matchAt(COOKIE, text, from); cookie; cookie = matchAt(COOKIE, text, from)) {
      const [written, name = '', value] = cookie;
      // A word that is neither a cookie nor an attribute may start the next list.
      if (value === undefined && /cookie/i.test(name)) break;
      if (value !== undefined && isSession(name, value)) {
        const start = from + written.indexOf(value, name.length + 1);
        spans.push({ start, end: start + value.length });
      }
      from += written.length;
      isList ||= written.includes('=');
      const gap = matchAt(SEPARATOR, text, from) ?? (isList ? matchAt(REST_OF_VALUE, text, from) : null);
      from += gap?.[0].length ?? 0;
    }
  }
  return spans;
}
