/*
 * Finds the URLs that contain a position in a text. A reply is rendered as Markdown or HTML, or run
 * by a tool, and a prompt injection may have disguised a URL in it. So each way to write a URL is
 * searched for separately, and anything doubtful counts as a URL.
 *
 * The patterns read normalized text: a run of white space is one blank or one line break, and in
 * JSON the escapes are undone and the quotes around each string are NUL.
 */

/** A URL that has begun and not yet ended. */
export interface OpenUrl {
  /** The URL so far. It is empty right after an opener such as `href="`. */
  text: string;
  /** How much of `following`, which comes next, still belongs to the URL. */
  lengthIn(following: string): number;
}

interface Syntax {
  /** The pattern that precedes the URL, such as `href="`. For a bare URL it is a look-ahead. */
  opener: string;
  /** Matches the URL itself, from its first character. */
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
/** Looks ahead for a character that only a URL needs. `[INFO]: user` and `src=eth0` have none. */
const URL_LIKE = String.raw`(?=[ \n]?[^ \n\0]{0,64}?(?:[:/\\?]|&#))`;
const attribute = (names: string) => String.raw`(?<![a-z])(?:${names})[ \n]?=[ \n]?`;
const URL_ATTRIBUTE = attribute('href|src|srcset|poster|formaction|style');
/** Attributes that take a URL, but whose names are just as often variables in code. */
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
  // HTML's `src="URL"`, `data="URL"` and `content="0;url=URL"`, where browsers drop line breaks.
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
/** A quick test that spares most text the full search. Every opener contains one of these. */
const OPENER_HINT = /[/=(:?]|www\./i;

/** How much text is kept between pieces, so that an opener cut in two is still found. */
const OPENER_LENGTH = 128;
/** Past these limits the tracker gives up, and the rest of the text counts as one URL. */
const MAX_URL_LENGTH = 4096;
const MAX_SCANS_PER_CHARACTER = 8;

export function normalize(text: string, isJson: boolean): string {
  const printable = text.replaceAll('\0', '\ufffd');
  return collapseSpace(isJson ? printable.replace(/"|\\(?:u[\da-f]{4}|["\\/nrt])/gi, unescaped) : printable);
}

function unescaped(found: string): string {
  if (found === '"') return '\0';
  if (found.length > 2) return String.fromCharCode(parseInt(found.slice(2), 16) || 0xfffd);
  return { '\\n': '\n', '\\r': '\n', '\\t': ' ' }[found] ?? found.slice(1);
}

const collapseSpace = (text: string) =>
  text.replace(/[ \t\r\n]{2,}|[\t\r]/g, (space) => (/[\r\n]/.test(space) ? '\n' : ' '));

/** Reads one text piece by piece, and tracks which URLs are open at the current position. */
export class UrlTracker {
  /** The text from the first open URL on, or else the last `OPENER_LENGTH` characters read. */
  private tail = '';
  private hasGivenUp = false;

  constructor(private readonly isJson: boolean) {}

  /** Reads `more`, and returns the URLs open at its end, or undefined once it has given up. */
  after(more: string): OpenUrl[] | undefined {
    if (this.hasGivenUp) return undefined;
    const added = normalize(more, this.isJson);
    const text = /^[ \n]/.test(added) ? collapseSpace(this.tail + added) : this.tail + added;
    const open: OpenUrl[] = [];
    let keepFrom = Math.max(text.length - OPENER_LENGTH, 0);
    let firstOpen = text.length;
    let endOfWord = 0;
    let budget = MAX_SCANS_PER_CHARACTER * text.length;
    for (const match of OPENER_HINT.test(text) ? text.matchAll(OPENERS) : []) {
      const syntax = SYNTAXES.find((_, i) => match[i + 1] !== undefined);
      // In `https://a.example/?k=`, the `?k=` starts no second URL.
      if (!syntax || (syntax.isBare && match.index < endOfWord)) continue;
      const start = match.index + match[0].length;
      const url = urlAt(text, start, syntax);
      const isOpen = start + url.length === text.length;
      this.hasGivenUp = (budget -= url.length) < 0 || (isOpen && url.length > MAX_URL_LENGTH);
      if (this.hasGivenUp) return undefined;
      endOfWord = Math.max(endOfWord, start + url.search(/[ \n]|$/));
      if (isOpen) {
        open.push({ text: url, lengthIn: (following) => urlAt(url + following, 0, syntax).length - url.length });
        firstOpen = Math.min(firstOpen, match.index - 1);
      } else if (match.index < keepFrom) {
        // A closed URL is dropped whole, or its second half could be taken for a new URL.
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
