import type { Span } from './finding.js';
import { IntList } from './int-list.js';
import { matchAt } from './match-at.js';

export interface Folded {
  text: string;
  /** Where a span of the folded text stands in the input. */
  unfold(span: Span): Span;
}

/** The places where folding changed the length of a text, in order. */
class Shifts {
  /** For each shift: where its replacement ends in the folded text, and in the input. */
  readonly #foldedEnds = new IntList();
  readonly #inputEnds = new IntList();
  /** 1 where the replacement is empty. */
  readonly #drops = new IntList();

  add(foldedEnd: number, inputEnd: number, isDrop: boolean): void {
    this.#foldedEnds.push(foldedEnd);
    this.#inputEnds.push(inputEnd);
    this.#drops.push(Number(isDrop));
  }

  /** Characters that were dropped at either edge of the span stay outside it. */
  unfold({ start, end }: Span): Span {
    const ends = this.#foldedEnds;
    const isBeforeEnd = (shift: number) => ends.at(shift) + this.#drops.at(shift) <= end;
    return {
      start: start + this.#driftAfter((shift) => ends.at(shift) <= start),
      end: end + this.#driftAfter(isBeforeEnd),
    };
  }

  /** How far the input is ahead after the leading shifts that have `passed`, by binary search. */
  #driftAfter(passed: (shift: number) => boolean): number {
    let low = 0;
    for (let high = this.#drops.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (passed(middle)) low = middle + 1;
      else high = middle;
    }
    return this.#inputEnds.at(low - 1) - this.#foldedEnds.at(low - 1);
  }
}

/** Anything but ASCII, and the `%`, `&` and `\` that begin an escape. */
const MAY_FOLD = /[^\0-$'-[\]-~]/;

const ESCAPE = [
  // An encoder never escapes a letter or a digit, so `'%4155%'` is no escape. `%25` is a second round of encoding.
  String.raw`%(?:25)?(?:0[9AaDd]|2[\dA-Fa-f]|3[A-Fa-f]|[46]0|[57][B-Eb-e]|5[Ff])`,
  String.raw`%[CDcd][\dA-Fa-f]%[89ABab][\dA-Fa-f]|%[Ee][\dA-Fa-f](?:%[89ABab][\dA-Fa-f]){2}`,
  String.raw`\\{1,2}(?:[nrt]|u[\dA-Fa-f]{4})`,
  // As Markdown, shells and string literals write the signs of an address.
  String.raw`\\(?:[_@.+-]|x(?:2[BbEe]|40))`,
  String.raw`&(?:#\d{2,5}|#[Xx][\dA-Fa-f]{2,4}|nbsp);`,
];
/** ASCII, and the bulk of the Latin, Cyrillic, kana, Han and Hangul letters, are as they should be. */
const UNUSUAL = String.raw`[\ud800-\udbff][\udc00-\udfff]|[^\0-~\u00c0-\u052f\u3041-\u30fb\u3400-\ud7a3]`;
const FOLDABLE = new RegExp([...ESCAPE, UNUSUAL].join('|'), 'g');

const NAMED_ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
const DIGIT = /\p{Nd}/u;

const sameSpan = (span: Span) => span;
const unchanged = (text: string): Folded => ({ text, unfold: sameSpan });

/** Rewrites escapes, full-width forms, other scripts' digits, dashes, odd spaces and invisibles as plain ASCII. */
export function fold(input: string): Folded {
  return MAY_FOLD.test(input) ? rewrite(input, FOLDABLE, plainFormOf) : unchanged(input);
}

const PIECES_PER_BLOCK = 4096;

/** Replaces each match of a global pattern that matches no empty text, and keeps the way back. */
export function rewrite(input: string, pattern: RegExp, replacementOf: (found: string) => string): Folded {
  let match = matchAt(pattern, input, 0);
  if (!match) return unchanged(input);
  const shifts = new Shifts();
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
  return { text: text + pieces.join('') + input.slice(copied), unfold: (span) => shifts.unfold(span) };
}

const MAX_REMEMBERED = 4096;
const remembered = new Map<string, string>();

function plainFormOf(found: string): string {
  let plain = remembered.get(found);
  if (plain === undefined) {
    plain = foldCharacter(decode(found));
    if (remembered.size < MAX_REMEMBERED) remembered.set(found, plain);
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

function foldCharacter(character: string): string {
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
