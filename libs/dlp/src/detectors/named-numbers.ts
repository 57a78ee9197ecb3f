import { tokensOf } from '../context.js';
import { isQuantity } from '../quantities.js';
import type { Span } from '../finding.js';
import { matchAt } from '../match-at.js';
import { MEANINGS } from '../vocabulary.js';

/** How to read the numbers that a word names. */
export interface NumberForm {
  /** A global pattern for whatever may be such a number. */
  candidate: RegExp;
  /** The part of a candidate that is one, in the candidate's offsets. */
  numberIn(written: string): Span | undefined;
  /** Whether the word still names a number that follows this text. */
  keepsTheTie(gap: string): boolean;
}

/** How far after its word a number can start, and how many other words can stand between. */
const REACH = 64;
const MAX_WORDS = 7;
/** A number as it is written, with its separators. */
export const MAX_NUMBER_LENGTH = 48;
/** The letters and digits of a number, and how many of them are digits. */
export const MIN_LENGTH = 6;
const MAX_LENGTH = 20;
const MIN_DIGITS = 4;

/** Whether a number without its separators is as long as an id, and has enough digits. */
export const hasSizeOfId = (compact: string) =>
  compact.length >= MIN_LENGTH && compact.length <= MAX_LENGTH && compact.replace(/\D/g, '').length >= MIN_DIGITS;

const END_OF_THOUGHT = /[;!。}]|:\/\/|\w{5}\.\s|\n[^]*\n[^]*\n/;
/** They name other numbers elsewhere, but here belong to the document. */
const OWN_WORDS = /^(?:ids?|card|carta|carte|karte|tarjeta|cartão|serial|卡|编号|号码|號碼)$/;
/** What is handled about a document has numbers of its own. */
const OTHER_THINGS = /\b(?:application|appointment|fees?|office|form|flight|plate|key|line|pr|issued to)\b|申请|费/i;
/** `passport-local` is a package, unlike `passport-number`. */
const REST_OF_A_NAME = /^-(?!num)[a-z]{3}/i;
const NEXT_IN_LIST = /^(?:, ?| and | or |, and | ?\/ ?|、|", ?")$/;
const OWNER = String.raw`(?:my|his|her|their|the|your|our|il|la|mio|mia|new|old|[A-Z]{2}|\w+'s)`;
/** What stands between a number and a word after it: `X1234567 (passport)`, `X1234567 is my new passport`. */
const LEADS_TO_WORD = new RegExp(String.raw`^(?: \(| - |,? (?:is|was|è) (?:${OWNER} ){0,3}|是[我他她]?的?)$`);
const ENDS_IN_LEAD = /(?: \(| - | (?:is|was|è) [\w' ]{0,40}|是.{0,2})$/;
/** The decimals of a sum, or the domain of an address. */
const GOES_ON = /^[.,]\d{1,3}\b|^@/;

const namesOtherNumber = (word: string) =>
  MEANINGS.has(word) && MEANINGS.get(word)?.topic !== 'IP' && !OWN_WORDS.test(word);

/** Whether the text between a word and a number stays on the word's subject, as `, issued in May, is` does. */
export function staysOnSubject(gap: string): boolean {
  if (END_OF_THOUGHT.test(gap) || OTHER_THINGS.test(gap) || REST_OF_A_NAME.test(gap)) return false;
  const words = tokensOf(gap).map((word) => word.toLowerCase());
  return words.filter((word) => /^[a-z]{2}/.test(word)).length <= MAX_WORDS && !words.some(namesOtherNumber);
}

function numberOf(text: string, written: string, index: number, form: NumberForm): Span | undefined {
  const part = form.numberIn(written);
  if (!part) return undefined;
  const span = { start: index + part.start, end: index + part.end };
  const isPiece = text[span.start - 1] === '+' || GOES_ON.test(text.slice(span.end, span.end + 5));
  return isPiece || isQuantity(text, span) ? undefined : span;
}

function numbersAfter(text: string, from: number, form: NumberForm): Span[] {
  const near = text.slice(from, from + REACH + MAX_NUMBER_LENGTH);
  const spans: Span[] = [];
  for (let next = 0, match; (match = matchAt(form.candidate, near, next)) && match.index <= REACH;) {
    next = match.index + match[0].length;
    if (match[0].length < MIN_LENGTH) continue;
    const last = spans.at(-1);
    if (!last && !form.keepsTheTie(near.slice(0, match.index))) break;
    const span = numberOf(text, match[0], from + match.index, form);
    if (!span) continue;
    if (last && !NEXT_IN_LIST.test(text.slice(last.end, span.start))) break;
    spans.push(span);
  }
  return spans;
}

function numberBefore(text: string, to: number, form: NumberForm): Span[] {
  const from = Math.max(0, to - REACH);
  const near = text.slice(from, to);
  if (!ENDS_IN_LEAD.test(near)) return [];
  form.candidate.lastIndex = 0;
  const last = Array.from(near.matchAll(form.candidate)).at(-1);
  const span = last && numberOf(text, last[0], from + last.index, form);
  return span && LEADS_TO_WORD.test(text.slice(span.end, to)) ? [span] : [];
}

/** The numbers that a word names: one or a list after it, or one just before it. */
export const numbersNamedBy = (text: string, word: Span, form: NumberForm): Span[] =>
  numbersAfter(text, word.end, form).concat(numberBefore(text, word.start, form));
