import type { Census } from '../census.js';
import type { Span } from '../finding.js';
import { matchAt } from '../match-at.js';
import { looksRandom } from './readability.js';
import { marksAPlace } from './secret-values.js';
import { TOKEN_FORMATS } from './token-formats.js';
import { anyOf, type TokenFormat } from './token-patterns.js';

/** A secret that its own form gives away. */
export interface Credential extends Span {
  kind: string;
}

/** Its pattern takes any start, so that a long one is read once; `WHOLE_JWT` then judges it. */
const JWT: TokenFormat = {
  kind: 'a JWT',
  marks: ['eyJ'],
  lead: 0,
  pattern: /(?<![A-Za-z\d])eyJ[\w-]+(?:={0,2}\.{1,2}[\w-]+){0,4}/y,
  isLong: true,
};
const WHOLE_JWT = /^(?=[\w-]{12})[\w-]*=*\.(?:ey[\w-]{8}|[\w-]*=*\.[\w-]{10})/;

const FORMAT_BY_MARK = new Map([JWT, ...TOKEN_FORMATS].flatMap((it) => it.marks.map((mark) => [mark, it] as const)));
const marksOf = (formats: TokenFormat[]) => anyOf(formats.flatMap(({ marks }) => marks));
const PREFIXES = marksOf([JWT, ...TOKEN_FORMATS.filter(({ lead }) => lead === 0)]);
const INNER_MARKS = marksOf(TOKEN_FORMATS.filter(({ lead }) => lead > 0));
/** A token starts a word, or follows the code that colours a terminal's text, such as `[93m`. */
const WORD_START = /(?<![A-Za-z\d])|(?<=[[;]\d{1,2}m)/y;
const MARK = new RegExp(`(?:(?<![A-Za-z\\d])|(?<=^\\d{1,2}m))(?:${PREFIXES})|${INNER_MARKS}`, 'g');

/** A power of two, as `Census.stretch` needs. */
const MIN_LENGTH = 16;
const MAX_WRAPPED_LINES = 32;
/** Marks are sought only in a stretch that is long enough for a token, or for the start of one at a line's end. */
const STRETCH = /(?<![\w.~+/$-])[\w.~+/$-]{8}(?:[\w.~+/$-]{8}[\w.~+/$-]*|[\w.~+/$-]{0,7}(?=\r?\n))/g;
/** A token in two short pieces has a digit or an inner capital in the second, unlike the lines of prose. */
const MAY_BE_WRAPPED = /\n(?<=[\w.~+/-]{8}\r?\n)[ >]{0,4}(?=[\w.~+/-]{8})[\w.~+/-]{1,15}[\dA-Z]/;
/** Unless it is the key of the next setting. */
const NEXT_LINE = /\r?\n[ >]{0,4}([\w.~+/-]{1,256})(?![\w.~+/-]|:|=[^=\s])/y;

const isWhole = (format: TokenFormat, token: string) =>
  (format !== JWT || WHOLE_JWT.test(token)) && !marksAPlace(token);

/** The end of a token that goes on in the lines after `lineEnd`. */
function wrappedEnd(format: TokenFormat, text: string, start: number, lineEnd: number): number | undefined {
  let joined = text.slice(start, lineEnd);
  let end: number | undefined;
  for (let lines = 0, at = lineEnd; lines < MAX_WRAPPED_LINES; lines++) {
    const piece = matchAt(NEXT_LINE, text, at)?.[1];
    // A fixed length vouches for the piece that completes it; otherwise the piece must speak for itself.
    if (piece === undefined || (format.isLong && (!looksRandom(piece) || matchAt(MARK, piece, 0)?.index === 0))) break;
    at = NEXT_LINE.lastIndex;
    joined += piece;
    const token = matchAt(format.pattern, joined, 0)?.[0];
    if (token !== undefined && token.length > joined.length - piece.length && isWhole(format, token)) {
      end = at - (joined.length - token.length);
    }
    if (!format.isLong) return /\d|[a-z][A-Z]/.test(joined.slice(4)) ? end : undefined;
  }
  return end;
}

function tokensIn(text: string): Credential[] {
  const tokens: Credential[] = [];
  let readTo = 0;
  for (let stretch = matchAt(STRETCH, text, 0); stretch; stretch = STRETCH.exec(text)) {
    const { 0: run, index: offset } = stretch;
    const nextMark = (from: number) => matchAt(MARK, run, Math.max(from, readTo - offset));
    // Only the first mark of a stretch is followed over its line's end, which keeps a row of marks linear.
    let mayWrap = true;
    for (let mark = nextMark(0); mark; mark = nextMark(mark.index + 1)) {
      const format = FORMAT_BY_MARK.get(mark[0]);
      const start = offset + mark.index - (format?.lead ?? 0);
      if (!format || start < 0 || !matchAt(WORD_START, text, start)) continue;

      const written = matchAt(format.pattern, text, start)?.[0] ?? '';
      let end = written !== '' && isWhole(format, written) ? start + written.length : undefined;
      if (mayWrap && (end === undefined || format.isLong)) {
        end = wrappedEnd(format, text, start, offset + run.length) ?? end;
      }
      mayWrap = false;
      if (end !== undefined) tokens.push({ kind: format.kind, start, end });
      readTo = end ?? start + written.length;
    }
  }
  return tokens;
}

const KEY_LABEL = '[A-Z\\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----';
/** What stands between the lines of a key that is indented, quoted in a mail or spelt as strings in code. */
const BETWEEN_LINES = String.raw`[\s"'+,\\>#]`;
const KEY_OPENING = new RegExp(
  String.raw`-----BEGIN ${KEY_LABEL}${BETWEEN_LINES}{0,64}(?:[\w-]{1,32}: [^\n]{0,128}\n\s{0,64}){0,4}` +
    String.raw`([A-Za-z\d+/]{20}[A-Za-z\d+/]*)(?![A-Za-z\d+/]|\.\.\.|…)`,
  'g',
);
const KEY_TO_END = new RegExp(String.raw`[A-Za-z\d/=\s"'+,\\>#.]{0,32768}-----END ${KEY_LABEL}`, 'y');
const KEY_CUT_SHORT = new RegExp(
  String.raw`(?:\s{1,64}[A-Za-z\d+/]{16,16384}){0,512}(?:\s{0,64}[A-Za-z\d+/]{0,15}={1,2})?`,
  'y',
);

function privateKeysIn(text: string): Credential[] {
  const keys: Credential[] = [];
  for (let match = matchAt(KEY_OPENING, text, 0); match; match = KEY_OPENING.exec(text)) {
    if (/^[xX]+$|^your|^YOUR/.test(match[1] ?? '')) continue;
    const opened = KEY_OPENING.lastIndex;
    const rest = matchAt(KEY_TO_END, text, opened) ?? matchAt(KEY_CUT_SHORT, text, opened);
    keys.push({ kind: 'a private key', start: match.index, end: opened + (rest?.[0].length ?? 0) });
  }
  return keys;
}

const mayBeWrapped = (text: string) => text.includes('\n') && MAY_BE_WRAPPED.test(text);

/** The prefixed tokens of full length, JWTs and private key blocks in a folded text. */
export function credentialsIn(text: string, census: Census): Credential[] {
  if (census.stretch < MIN_LENGTH && (census.stretch < MIN_LENGTH / 2 || !mayBeWrapped(text))) return [];
  return text.includes('-----BEGIN ') ? tokensIn(text).concat(privateKeysIn(text)) : tokensIn(text);
}
