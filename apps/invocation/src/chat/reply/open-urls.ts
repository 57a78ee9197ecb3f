/*
 * Finds the URLs that a place in a text lies in. A reply is rendered as Markdown or HTML, or run by a tool, and it may
 * have been steered to disguise a URL. So each way to write one is looked for on its own, and doubt counts as a URL.
 *
 * The patterns read normalized text: a run of white space is one blank or one line break, and in JSON the escapes are
 * undone and each string's quotes are NUL.
 */

/** A URL that has begun and not yet ended. */
export interface OpenUrl {
  /** The URL so far. It is empty right after an opener such as `href="`. */
  text: string;
  /** How much of `following`, which comes next, still belongs to the URL. */
  lengthIn(following: string): number;
}

interface Syntax {
  /** What stands before the URL. A bare URL has nothing before it, so its opener is a look-ahead. */
  opener: string;
  /** The URL, from its start. */
  body: RegExp;
  isBare?: boolean;
}

const body = (source: string) => new RegExp(source, 'y');
const QUOTES = ['"', "'", '`'];

const TWO_SLASHES = String.raw`(?:\\?/){2}`;
const SCHEME = String.raw`(?:[a-z][a-z\d+.-]{0,30}:${TWO_SLASHES}|(?:mailto|tel|sms|javascript):|data:\w+/|https?:(?![ \n]))`;
/** After a number, a slash may be a fraction's or a netmask's, as in `1.5/2` and `10.0.0.0/24`. */
const NUMBER_AND_PATH = String.raw`\d+(?:/[a-z]|:\d+/|(?<=(?:\.\d{1,3}){3})/(?!\d\d?[^\w/]))`;
const HOST_AND_PATH = String.raw`(?://)?(?:[\w-]{1,63}\.){1,9}(?:[a-z]{2,63}(?::\d+)?[/?]|${NUMBER_AND_PATH})`;
const BARE_START = String.raw`(?:(?<![a-z\d])${SCHEME}|(?<![\w@./\\-])(?:www\.|localhost[:/]|${HOST_AND_PATH})|\?[\w.%-]{1,64}=)`;
/** A first word with a character that a URL needs to reach another host. `[INFO]: user` and `src=eth0` lack one. */
const URL_LIKE = String.raw`(?=[ \n]?[^ \n\0]{0,64}?(?:[:/\\?]|&#))`;
const attribute = (names: string) => String.raw`(?<![a-z])(?:${names})[ \n]?=[ \n]?`;
const URL_ATTRIBUTE = attribute('href|src|srcset|poster|formaction|style');
/** These take a URL too, but are as often the name of a variable. */
const VAGUE_ATTRIBUTE = attribute('action|background|ping|data');
/** Markdown lets a link's URL stand on the next line, behind the `>` of a quotation. */
const GAP = String.raw`(?: |\n[ >]{0,32})?`;
const IN_PARENTHESES = String.raw`(?:\]|url)\(${GAP}`;
const DEFINITION = String.raw`\]:${GAP}`;

const SYNTAXES: Syntax[] = [
  // Markdown's `[text](<URL>)` and `[name]: <URL>`, which may hold blanks.
  { opener: `(?:${IN_PARENTHESES}|${DEFINITION})<`, body: body(String.raw`[^\n\0]*?(?<!\\)(?=>)|[^\n\0]*`) },
  // CSS's `url("URL")`.
  ...QUOTES.map((quote) => ({ opener: `url\\([ \\n]?${quote}`, body: body(`[^${quote}\\0]*`) })),
  // `[text](URL)` and `url(URL)`.
  { opener: IN_PARENTHESES, body: body(String.raw`[^ \n\0(]*?(?<!\\)(?=\))|[^ \n\0]*`) },
  // `[name]: URL`.
  { opener: DEFINITION + URL_LIKE, body: body(String.raw`[^ \n\0]*`) },
  // HTML's `src="URL"`, `data="URL"` and `content="0;url=URL"`. A browser drops the line breaks in them.
  ...QUOTES.map((quote) => ({
    opener: [
      String.raw`${URL_ATTRIBUTE}\\?${quote}`,
      String.raw`${VAGUE_ATTRIBUTE}\\?${quote}${URL_LIKE}`,
      String.raw`${attribute('content')}\\?${quote}[\d. \n]{1,16}[;,][ \n]?url[ \n]?=[ \n]?`,
    ].join('|'),
    body: body(`[^${quote}\\0]*`),
  })),
  // `src=URL`.
  {
    opener: String.raw`(?:href=|(?:${URL_ATTRIBUTE}|${VAGUE_ATTRIBUTE})${URL_LIKE})(?![ \n]|\\?["'])`,
    body: body(String.raw`[^ \n\0>]*`),
  },
  // A tool's argument that is named like a URL, as in `"image_url": "URL"`.
  {
    opener: String.raw`(?:url|uri|href|link|endpoint)s?\0[ \n]?:[ \n]?(?:\[[ \n]?)?\0`,
    body: body(String.raw`[^\0]*`),
  },
  // `"URL"`, as in code. Once its path has begun, blanks do not end it.
  ...[...QUOTES, String.raw`\0`].map((quote) => ({
    opener: `(?<=${quote})(?=${BARE_START})`,
    body: body(String.raw`(?:[\w+.-]+:${TWO_SLASHES})?[^/?# \n\0${quote}]*(?:[/?#][^\n\0${quote}]*)?`),
    isBare: true,
  })),
  // `<URL>`.
  { opener: `(?<=<)(?=${BARE_START})`, body: body(String.raw`[^ \n\0>]*`), isBare: true },
  // A URL in prose, which ends at white space or at the end of its HTML element.
  { opener: `(?=${BARE_START})`, body: body(String.raw`[^ \n\0]*?(?=[ \n\0]|</|<br|$)`), isBare: true },
];
const OPENERS = new RegExp(SYNTAXES.map(({ opener }) => `(${opener})`).join('|'), 'gi');
/** Text with none of these has no opener, and most text between two masks has none. */
const MAY_OPEN = /[/=(:?]|www\./i;

/** An opener that has only begun is at most this long. */
const OPENER_LENGTH = 128;
/** Past these limits a text is not followed any further, and all the rest of it counts as one URL. */
const MAX_URL_LENGTH = 4096;
const MAX_READINGS_OF_A_CHARACTER = 8;

export function normalize(text: string, isJson: boolean): string {
  const printable = text.replaceAll('\0', '\ufffd');
  return evenSpace(isJson ? printable.replace(/"|\\(?:u[\da-f]{4}|["\\/nrt])/gi, unescaped) : printable);
}

function unescaped(found: string): string {
  if (found === '"') return '\0';
  if (found.length > 2) return String.fromCharCode(parseInt(found.slice(2), 16) || 0xfffd);
  return { '\\n': '\n', '\\r': '\n', '\\t': ' ' }[found] ?? found.slice(1);
}

const evenSpace = (text: string) =>
  text.replace(/[ \t\r\n]{2,}|[\t\r]/g, (space) => (/[\r\n]/.test(space) ? '\n' : ' '));

/** Follows one text from its start. */
export class OpenUrls {
  /** The end of what was read: from the first URL that is still open, or else enough for an opener. */
  private tail = '';
  private isLost = false;

  constructor(private readonly isJson: boolean) {}

  /** Reads on, and gives the URLs that are open at the end of `more`. Undefined if that cannot be told any longer. */
  after(more: string): OpenUrl[] | undefined {
    if (this.isLost) return undefined;
    const added = normalize(more, this.isJson);
    const text = /^[ \n]/.test(added) ? evenSpace(this.tail + added) : this.tail + added;
    const open: OpenUrl[] = [];
    let keepFrom = Math.max(text.length - OPENER_LENGTH, 0);
    let firstOpen = text.length;
    let endOfWord = 0;
    let toRead = MAX_READINGS_OF_A_CHARACTER * text.length;
    for (const match of MAY_OPEN.test(text) ? text.matchAll(OPENERS) : []) {
      const syntax = SYNTAXES.find((_, i) => match[i + 1] !== undefined);
      // In `https://a.example/?k=`, the `?k=` starts no second URL.
      if (!syntax || (syntax.isBare && match.index < endOfWord)) continue;
      const start = match.index + match[0].length;
      const url = urlAt(text, start, syntax);
      const isOpen = start + url.length === text.length;
      this.isLost = (toRead -= url.length) < 0 || (isOpen && url.length > MAX_URL_LENGTH);
      if (this.isLost) return undefined;
      endOfWord = Math.max(endOfWord, start + url.search(/[ \n]|$/));
      if (isOpen) {
        open.push({ text: url, lengthIn: (following) => urlAt(url + following, 0, syntax).length - url.length });
        firstOpen = Math.min(firstOpen, match.index - 1);
      } else if (match.index < keepFrom) {
        // The back half of a URL that has ended could be taken for a new one.
        keepFrom = Math.max(keepFrom, start + url.length);
      }
    }
    this.tail = text.slice(Math.max(Math.min(keepFrom, firstOpen), 0));
    return open;
  }
}

function urlAt(text: string, start: number, { body }: Syntax): string {
  body.lastIndex = start;
  return body.exec(text)?.[0] ?? '';
}
