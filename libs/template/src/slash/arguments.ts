const CLOSERS = new Map([
  ['"', /(?<!\\)"/g],
  ['“', /”/g],
]);

/** Finds the quoted spans of one text. Calls must go from left to right. */
class Quotes {
  /** Remembering these keeps a text full of unclosed quotes from taking quadratic time. */
  private readonly unclosed = new Set<RegExp>();

  constructor(private readonly text: string) {}

  /** Returns the offset after the quoted span at `start`, or undefined if there is none. */
  endOfSpan(start: number): number | undefined {
    const closer = CLOSERS.get(this.text.charAt(start));
    if (!closer || this.unclosed.has(closer)) return undefined;
    closer.lastIndex = start + 1;
    if (closer.test(this.text)) return closer.lastIndex;
    this.unclosed.add(closer);
    return undefined;
  }
}

const unquote = (span: string): string => span.slice(1, -1).replaceAll('\\"', '"');

export interface Arguments {
  pairs: [key: string, value: string][];
  /** The text outside the pairs, or undefined if there is none. `""` gives an empty string. */
  positional: string | undefined;
}

/** The equals sign of a possible pair, or a quote that may open a span. */
const EQUALS_OR_QUOTE = /[="“]/g;
/** A straight quote after these opens no span: in `a 5" nail` it means inches. */
const BEFORE_ORDINARY_QUOTE = /[\p{L}\p{M}\p{N}.!?)\]}"\\]$/u;
const SPACE = /\s/;
const REST_OF_TOKEN = /\S*/y;

/** Separates the `key=value` pairs of declared keys from the positional text. */
export function splitArguments(text: string, declared: ReadonlySet<string>): Arguments {
  const quotes = new Quotes(text);
  const pairs: Arguments['pairs'] = [];
  const pieces: string[] = [];
  let pieceStart = 0;
  let done = 0;

  for (let at = nextEqualsOrQuote(text, done); at !== undefined; at = nextEqualsOrQuote(text, done)) {
    if (text[at] !== '=') {
      const opens = text[at] === '“' || !BEFORE_ORDINARY_QUOTE.test(text.slice(Math.max(0, at - 2), at));
      done = (opens ? quotes.endOfSpan(at) : undefined) ?? at + 1;
      continue;
    }
    const key = keyBefore(text, at, done);
    done = at + 1;
    if (key === undefined || !declared.has(key)) continue;

    const spanEnd = quotes.endOfSpan(done);
    const spelling = spanEnd === undefined ? restOfToken(text, done) : text.slice(done, spanEnd);
    pairs.push([key, spanEnd === undefined ? spelling : unquote(spelling)]);
    pieces.push(text.slice(pieceStart, at - key.length));
    pieceStart = done += spelling.length;
  }
  pieces.push(text.slice(pieceStart));
  return { pairs, positional: joinPieces(pieces) };
}

function nextEqualsOrQuote(text: string, from: number): number | undefined {
  EQUALS_OR_QUOTE.lastIndex = from;
  return EQUALS_OR_QUOTE.exec(text)?.index;
}

/** Returns the word before an equals sign, unless that word began before `from`. */
function keyBefore(text: string, equals: number, from: number): string | undefined {
  for (let start = equals; start >= from; start--) {
    if (start === 0 || SPACE.test(text.charAt(start - 1))) return text.slice(start, equals);
  }
  return undefined;
}

function restOfToken(text: string, from: number): string {
  REST_OF_TOKEN.lastIndex = from;
  return REST_OF_TOKEN.exec(text)?.[0] ?? '';
}

function joinPieces(pieces: string[]): string | undefined {
  const text = pieces
    .map((piece) => piece.trim())
    .filter((piece) => piece !== '')
    .join(' ');
  if (text === '') return undefined;
  return new Quotes(text).endOfSpan(0) === text.length ? unquote(text) : text;
}
