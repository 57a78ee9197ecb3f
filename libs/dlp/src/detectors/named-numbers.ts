// Finds the number that a word refers to, as `passport` does in `my passport is X1234567`.
import { tokensOf } from '../context.js';
import type { Span } from '../finding.js';
import { matchAt } from '../regex.js';
import { isQuantity } from '../surroundings.js';
import { MEANINGS } from '../vocabulary.js';

/** Describes one kind of number that is recognized by a word beside it. */
export interface NumberFormat {
  /** A global pattern that matches every text that could be such a number. */
  candidate: RegExp;
  /** Returns the part of a candidate that is such a number, in the candidate's offsets. */
  numberIn(written: string): Span | undefined;
  /** Whether the word still refers to a number if this text stands between them. */
  allowsGap(gap: string): boolean;
}

/** How far after its word a number can start, and how many other words can stand between. */
const MAX_DISTANCE = 64;
const MAX_WORDS = 7;
/** The longest that a number can be with its separators. */
export const MAX_NUMBER_LENGTH = 48;
/** An id has 6 to 20 letters and digits, of which at least 4 are digits. */
export const MIN_LENGTH = 6;
const MAX_LENGTH = 20;
const MIN_DIGITS = 4;

export const hasSizeOfId = (compact: string) =>
  compact.length >= MIN_LENGTH && compact.length <= MAX_LENGTH && compact.replace(/\D/g, '').length >= MIN_DIGITS;

const END_OF_CLAUSE = /[;!。}]|:\/\/|\w{5}\.\s|\n[^]*\n[^]*\n/;
/** These words usually name other numbers, but belong to the document in `passport serial`. */
const DOCUMENT_WORDS = /^(?:ids?|card|carta|carte|karte|tarjeta|cartão|serial|卡|编号|号码|號碼)$/;
/** These words name another number than the document's, as in `passport application 4821937`. */
const RELATED_THINGS = /\b(?:application|appointment|fees?|office|form|flight|plate|key|line|pr|issued to)\b|申请|费/i;
/** `passport-local` is a package, unlike `passport-number`. */
const REST_OF_A_NAME = /^-(?!num)[a-z]{3}/i;
const NEXT_IN_LIST = /^(?:, ?| and | or |, and | ?\/ ?|、|", ?")$/;
const OWNER = String.raw`(?:my|his|her|their|the|your|our|il|la|mio|mia|new|old|[A-Z]{2}|\w+'s)`;
// Matches what links a number to a later word: `X1234567 (passport)`, `X1234567 is my passport`.
const LINK_TO_WORD = new RegExp(String.raw`^(?: \(| - |,? (?:is|was|è) (?:${OWNER} ){0,3}|是[我他她]?的?)$`);
const ENDS_IN_LINK = /(?: \(| - | (?:is|was|è) [\w' ]{0,40}|是.{0,2})$/;
/** A number is part of something else if decimals or the `@` of an address follow it. */
const CONTINUATION = /^[.,]\d{1,3}\b|^@/;

const namesOtherNumber = (word: string) =>
  MEANINGS.has(word) && MEANINGS.get(word)?.topic !== 'IP' && !DOCUMENT_WORDS.test(word);

/** Whether the text between a word and a number keeps the topic, like `, issued in May, is`. */
export function staysOnTopic(gap: string): boolean {
  if (END_OF_CLAUSE.test(gap) || RELATED_THINGS.test(gap) || REST_OF_A_NAME.test(gap)) return false;
  const words = tokensOf(gap).map((word) => word.toLowerCase());
  return words.filter((word) => /^[a-z]{2}/.test(word)).length <= MAX_WORDS && !words.some(namesOtherNumber);
}

function numberOf(text: string, written: string, index: number, format: NumberFormat): Span | undefined {
  const part = format.numberIn(written);
  if (!part) return undefined;
  const span = { start: index + part.start, end: index + part.end };
  const isPiece = text[span.start - 1] === '+' || CONTINUATION.test(text.slice(span.end, span.end + 5));
  return isPiece || isQuantity(text, span) ? undefined : span;
}

function numbersAfter(text: string, from: number, format: NumberFormat): Span[] {
  const near = text.slice(from, from + MAX_DISTANCE + MAX_NUMBER_LENGTH);
  const spans: Span[] = [];
  for (let next = 0, match; (match = matchAt(format.candidate, near, next)) && match.index <= MAX_DISTANCE;) {
    next = match.index + match[0].length;
    if (match[0].length < MIN_LENGTH) continue;
    const last = spans.at(-1);
    if (!last && !format.allowsGap(near.slice(0, match.index))) break;
    const span = numberOf(text, match[0], from + match.index, format);
    if (!span) continue;
    if (last && !NEXT_IN_LIST.test(text.slice(last.end, span.start))) break;
    spans.push(span);
  }
  return spans;
}

function numberBefore(text: string, to: number, format: NumberFormat): Span[] {
  const from = Math.max(0, to - MAX_DISTANCE);
  const near = text.slice(from, to);
  if (!ENDS_IN_LINK.test(near)) return [];
  format.candidate.lastIndex = 0;
  const last = Array.from(near.matchAll(format.candidate)).at(-1);
  const span = last && numberOf(text, last[0], from + last.index, format);
  return span && LINK_TO_WORD.test(text.slice(span.end, to)) ? [span] : [];
}

/** Finds the numbers that a word names: one or a list after it, or one just before it. */
export const numbersNamedBy = (text: string, word: Span, format: NumberFormat): Span[] =>
  numbersAfter(text, word.end, format).concat(numberBefore(text, word.start, format));
