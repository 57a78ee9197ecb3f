import type { Span } from '../finding.js';
import { matchAt, raw, testAt } from '../regex.js';
import type { TextProfile } from '../text-profile.js';
import { isPlaceholderToken } from './non-secrets.js';
import { looksRandom } from './readability.js';
import { alternationOf, TOKEN_FORMATS, type TokenFormat } from './token-formats.js';

/** A secret that is recognized by its own format, with no name beside it. */
export interface Credential extends Span {
  kind: string;
}

/** The pattern takes any `eyJ…` so that a long one is read once. `WHOLE_JWT` then checks it. */
const JWT: TokenFormat = {
  kind: 'a JWT',
  anchors: ['eyJ'],
  lead: 0,
  pattern: /(?<![A-Za-z\d])eyJ[\w-]+(?:={0,2}\.{1,2}[\w-]+){0,4}/y,
  isLong: true,
};
const WHOLE_JWT = /^(?=[\w-]{12})[\w-]*=*\.(?:ey[\w-]{8}|[\w-]*=*\.[\w-]{10})/;

const FORMAT_BY_ANCHOR = new Map(
  [JWT, ...TOKEN_FORMATS].flatMap((it) => it.anchors.map((anchor) => [anchor, it] as const)),
);
const anchorsOf = (formats: TokenFormat[]) => alternationOf(formats.flatMap(({ anchors }) => anchors));
const PREFIXES = anchorsOf([JWT, ...TOKEN_FORMATS.filter(({ lead }) => lead === 0)]);
const INNER_ANCHORS = anchorsOf(TOKEN_FORMATS.filter(({ lead }) => lead > 0));
/** A token starts a word, or follows the code that colours a terminal's text, such as `[93m`. */
const WORD_START = /(?<![A-Za-z\d])|(?<=[[;]\d{1,2}m)/y;
const ANCHOR = new RegExp(`(?:(?<![A-Za-z\\d])|(?<=^\\d{1,2}m))(?:${PREFIXES})|${INNER_ANCHORS}`, 'g');

/** This must be a power of two, because it is compared with `TextProfile.tokenLengths`. */
const MIN_LENGTH = 16;
const MAX_WRAPPED_LINES = 32;
/** Matches a run long enough to be a token, or the first part of one at the end of a line. */
const TOKEN_RUN = /(?<![\w.~+/$-])[\w.~+/$-]{8}(?:[\w.~+/$-]{8}[\w.~+/$-]*|[\w.~+/$-]{0,7}(?=\r?\n))/g;
/** The second line of a wrapped token has a digit or an inner capital, unlike prose. */
const MAY_BE_WRAPPED = /\n(?<=[\w.~+/-]{8}\r?\n)[ >]{0,4}(?=[\w.~+/-]{8})[\w.~+/-]{1,15}[\dA-Z]/;
/** Matches a token's rest on the next line, but not the next setting, such as `region: eu`. */
const NEXT_LINE = /\r?\n[ >]{0,4}([\w.~+/-]{1,256})(?![\w.~+/-]|:|=[^=\s])/y;

const isWhole = (format: TokenFormat, token: string) =>
  (format !== JWT || WHOLE_JWT.test(token)) && !isPlaceholderToken(token);

/** Finds the end of a token that continues on the lines after `lineEnd`. */
function wrappedEnd(format: TokenFormat, text: string, start: number, lineEnd: number): number | undefined {
  let joined = text.slice(start, lineEnd);
  let end: number | undefined;
  for (let lines = 0, at = lineEnd; lines < MAX_WRAPPED_LINES; lines++) {
    const piece = matchAt(NEXT_LINE, text, at)?.[1];
    // If the format's length varies, the next line must look random and not start a new token.
    if (piece === undefined || (format.isLong && (!looksRandom(piece) || matchAt(ANCHOR, piece, 0)?.index === 0)))
      break;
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
  for (let match = matchAt(TOKEN_RUN, text, 0); match; match = TOKEN_RUN.exec(text)) {
    const { 0: run, index: offset } = match;
    const nextAnchor = (from: number) => matchAt(ANCHOR, run, Math.max(from, readTo - offset));
    // Only a run's first anchor is tried across the line break, which keeps the scan linear.
    let mayWrap = true;
    for (let anchor = nextAnchor(0); anchor; anchor = nextAnchor(anchor.index + 1)) {
      const format = FORMAT_BY_ANCHOR.get(anchor[0]);
      const start = offset + anchor.index - (format?.lead ?? 0);
      if (!format || start < 0 || !testAt(WORD_START, text, start)) continue;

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
/** These may separate the lines of a key that is indented, quoted in a mail, or in code. */
const BETWEEN_LINES = raw`[\s"'+,\\>#]`;
const KEY_OPENING = new RegExp(
  raw`-----BEGIN ${KEY_LABEL}${BETWEEN_LINES}{0,64}(?:[\w-]{1,32}: [^\n]{0,128}\n\s{0,64}){0,4}` +
    raw`([A-Za-z\d+/]{20}[A-Za-z\d+/]*)(?![A-Za-z\d+/]|\.\.\.|…)`,
  'g',
);
const KEY_TO_END = new RegExp(raw`[A-Za-z\d/=\s"'+,\\>#.]{0,32768}-----END ${KEY_LABEL}`, 'y');
const KEY_CUT_SHORT = new RegExp(
  raw`(?:\s{1,64}[A-Za-z\d+/]{16,16384}){0,512}(?:\s{0,64}[A-Za-z\d+/]{0,15}={1,2})?`,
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

/** Finds full-length prefixed tokens, JWTs and private key blocks in a normalized text. */
export function credentialsIn(text: string, profile: TextProfile): Credential[] {
  if (profile.tokenLengths < MIN_LENGTH && (profile.tokenLengths < MIN_LENGTH / 2 || !mayBeWrapped(text))) return [];
  return text.includes('-----BEGIN ') ? tokensIn(text).concat(privateKeysIn(text)) : tokensIn(text);
}
