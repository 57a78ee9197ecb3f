import type { Span } from './finding.js';
import { IntList } from './int-list.js';
import { matchAt, raw } from './regex.js';

export interface NormalizedText {
  text: string;
  /** Maps a span of the normalized text back to the original text. */
  toOriginal(span: Span): Span;
}

/** Records, in order, each replacement that changed the text's length. These are the "shifts". */
class OffsetMap {
  /** These hold where each replacement ends in the normalized text, and in the input. */
  readonly #outputEnds = new IntList();
  readonly #inputEnds = new IntList();
  /** This holds 1 for each replacement that is empty. */
  readonly #drops = new IntList();

  add(outputEnd: number, inputEnd: number, isDrop: boolean): void {
    this.#outputEnds.push(outputEnd);
    this.#inputEnds.push(inputEnd);
    this.#drops.push(Number(isDrop));
  }

  /** Characters that were dropped at either edge of the span stay outside it. */
  toOriginal({ start, end }: Span): Span {
    const ends = this.#outputEnds;
    const isBeforeEnd = (shift: number) => ends.at(shift) + this.#drops.at(shift) <= end;
    return {
      start: start + this.#driftAfter((shift) => ends.at(shift) <= start),
      end: end + this.#driftAfter(isBeforeEnd),
    };
  }

  /** Finds the last shift that has `passed`, and returns input offset minus output offset there. */
  #driftAfter(passed: (shift: number) => boolean): number {
    let low = 0;
    for (let high = this.#drops.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (passed(middle)) low = middle + 1;
      else high = middle;
    }
    return this.#inputEnds.at(low - 1) - this.#outputEnds.at(low - 1);
  }
}

/** Anything but ASCII, and the `%`, `&` and `\` that begin an escape. */
const MAY_NEED_NORMALIZING = /[^\0-$'-[\]-~]/;

const ESCAPE = [
  // Encoders never escape letters or digits, so `'%4155%'` stays. `%25` is double encoding.
  raw`%(?:25)?(?:0[9AaDd]|2[\dA-Fa-f]|3[A-Fa-f]|[46]0|[57][B-Eb-e]|5[Ff])`,
  raw`%[CDcd][\dA-Fa-f]%[89ABab][\dA-Fa-f]|%[Ee][\dA-Fa-f](?:%[89ABab][\dA-Fa-f]){2}`,
  raw`\\{1,2}(?:[nrt]|u[\dA-Fa-f]{4})`,
  // Markdown, shells and string literals escape an address's punctuation, as in `ana\@x\.com`.
  raw`\\(?:[_@.+-]|x(?:2[BbEe]|40))`,
  raw`&(?:#\d{2,5}|#[Xx][\dA-Fa-f]{2,4}|nbsp);`,
];
/** Skips ASCII and most Latin, Cyrillic, kana, Han and Hangul letters, which need no change. */
const UNUSUAL = raw`[\ud800-\udbff][\udc00-\udfff]|[^\0-~\u00c0-\u052f\u3041-\u30fb\u3400-\ud7a3]`;
const NORMALIZABLE = new RegExp([...ESCAPE, UNUSUAL].join('|'), 'g');

const NAMED_ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
const DIGIT = /\p{Nd}/u;

const sameSpan = (span: Span) => span;
const unchanged = (text: string): NormalizedText => ({ text, toOriginal: sameSpan });

/** Rewrites escapes and look-alike characters as ASCII, so `４１５%2D555` becomes `415-555`. */
export function normalize(input: string): NormalizedText {
  return MAY_NEED_NORMALIZING.test(input) ? rewrite(input, NORMALIZABLE, plainFormOf) : unchanged(input);
}

const PIECES_PER_BLOCK = 4096;

/** Replaces each match of a global pattern, and tracks offsets. No match may be empty. */
export function rewrite(input: string, pattern: RegExp, replacementOf: (found: string) => string): NormalizedText {
  let match = matchAt(pattern, input, 0);
  if (!match) return unchanged(input);
  const shifts = new OffsetMap();
  // `replace` would hold every match in memory at once, so the pieces are joined block by block.
  let text = '';
  let pieces: string[] = [];
  let copied = 0;
  let drift = 0;
  for (; match; match = pattern.exec(input)) {
    const [found] = match;
    const plain = replacementOf(found);
    if (plain === found) continue;
    pieces.push(input.slice(copied, match.index), plain);
    copied = match.index + found.length;
    if (plain.length !== found.length) {
      drift += found.length - plain.length;
      shifts.add(copied - drift, copied, plain === '');
    }
    if (pieces.length < PIECES_PER_BLOCK) continue;
    text += pieces.join('');
    pieces = [];
  }
  return { text: text + pieces.join('') + input.slice(copied), toOriginal: (span) => shifts.toOriginal(span) };
}

const MAX_CACHED = 4096;
const cache = new Map<string, string>();

function plainFormOf(found: string): string {
  let plain = cache.get(found);
  if (plain === undefined) {
    plain = normalizeCharacter(decode(found));
    if (cache.size < MAX_CACHED) cache.set(found, plain);
  }
  return plain;
}

function decode(found: string): string {
  if (found.startsWith('%')) return Buffer.from(found.replace(/%25(?=\w)|%/g, ''), 'hex').toString();
  if (found.startsWith('\\')) {
    const [last, code] = [found.slice(-1), /[ux](\w+)/.exec(found)?.[1]];
    return code === undefined ? (NAMED_ESCAPES[last] ?? last) : String.fromCharCode(parseInt(code, 16));
  }
  if (found === '&nbsp;') return ' ';
  return found.startsWith('&') ? String.fromCharCode(Number(`0${found.slice(2, -1)}`)) : found;
}

function normalizeCharacter(character: string): string {
  if (/[\p{Cf}\p{Default_Ignorable_Code_Point}]/u.test(character)) return '';
  if (/[\p{Pd}\u2212\u2043]/u.test(character)) return '-';
  if (/\p{Zs}/u.test(character)) return ' ';
  if (/[\u0085\u2028\u2029]/.test(character)) return '\n';
  if (character === '’') return "'";
  if (DIGIT.test(character)) return digitValueOf(character);
  // A footnote's ² or a list's ① is not a digit of the number beside it.
  const compatible = character.normalize('NFKC');
  return /^[!-/:-~]$/.test(compatible) ? compatible : character;
}

/** Unicode lays out every script's digits as ten in a row, from zero. */
function digitValueOf(digit: string): string {
  const codePoint = digit.codePointAt(0) ?? 0;
  let zero = codePoint;
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--;
  return String((codePoint - zero) % 10);
}
