import { Quotes, unquote } from './quotes.js';

export interface Arguments {
  pairs: [key: string, value: string][];
  /** Undefined when there is none. Empty quotes give the empty text. */
  positional: string | undefined;
}

/** The equals sign of a possible pair, or a quote that may open a span. */
const LANDMARK = /[="“]/g;
/** A straight quote opens no span where a word or a sentence ends (in `a 5" nail` it is an inch), or after a backslash. */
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

  for (let at = nextLandmark(text, done); at !== undefined; at = nextLandmark(text, done)) {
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

function nextLandmark(text: string, from: number): number | undefined {
  LANDMARK.lastIndex = from;
  return LANDMARK.exec(text)?.index;
}

/** From the start of the token to its equals sign; undefined if the token began in text that was read before `from`. */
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
