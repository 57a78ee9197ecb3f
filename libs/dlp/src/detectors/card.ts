import { cueAt, mayBeCued, weightFor } from '../context.js';
import type { Detector, Subject } from '../detector.js';
import type { Span } from '../finding.js';
import { hasUnit, isMoney, isQuantity } from '../quantities.js';
import { type Hit, withoutChanceHits } from '../series.js';
import {
  beginsName,
  endsName,
  isAssigned,
  isInDecimal,
  isInLogLine,
  isListItem,
  isNegative,
  isOperand,
  isUnderIdKey,
} from '../surroundings.js';
import { topicsOf } from '../topics-near.js';

const MIN_DIGITS = 12;
const MAX_DIGITS = 19;
/** One number in ten passes Luhn, and a short series can have a few times that share. */
const CHANCE = 1 / 3;

const NO_CARD = topicsOf('REFERENCE', 'VERSION');

const anyOf = (choices: string[]) => new RegExp(`^(?:${choices.join('|')})$`);

/** The prefixes and lengths of nearly all cards in use. */
const COMMON = anyOf([
  String.raw`4\d{15}`, // Visa
  String.raw`(?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}`, // Mastercard
  String.raw`3[47]\d{13}`, // American Express
  String.raw`3(?:0[0-59]|[689]\d)\d{11}`, // Diners Club
  String.raw`35\d{14}`, // JCB
  String.raw`(?:6[0245]|81)\d{14}`, // Discover, UnionPay, RuPay
  String.raw`(?:5[06-8]|6[37])\d{14}`, // Maestro and national schemes
  String.raw`(?:220[0-4]|9792)\d{12}`, // Mir, Troy
]);
/** The other lengths that issuers use. Far more often, these are 64-bit ids. */
const RARE = anyOf([
  String.raw`4\d{12}(?:\d{6})?`, // Visa
  String.raw`3(?:0[0-59]|[689]\d)\d{13}`, // Diners Club
  String.raw`(?:1800|2131)\d{11}`, // JCB
  String.raw`(?:35|5[06-8]|6[02-57]|81)\d{15,17}`, // JCB, Maestro, Discover, UnionPay
]);
/** Group lengths as cards print them. */
const PRINTED = /^(?:4,4,4,[1-4]|4,4,4,4,[1-3]|4,4,4,7|4,6,[45]|4,4,5|4,3,3,3|6,13|8,8)$/;
/** Seconds since 1970 in finer units, or a date and time without separators. */
const INSTANT = /^(?:1[4-9]\d{11}(?:\d{3}){0,2}$|20[0-3]\d(?:0[1-9]|1[0-2])[0-3]\d)/;
/** A time of this century as .NET counts it. Outlook writes one into every link that it rewrites. */
const TICKS = /^6(?:3\d|4[0-4])\d{15}$/;
/** A limit or a duration, such as 30 days in nanoseconds. */
const ROUND = /0{9}$/;
const ONE_DIGIT_REPEATED = /^(\d)\1+$/;
/** An id is nobody's secret, unless it is a card's and has the form of its number. */
const CARD_ID_BEFORE = /card[-_ ]?(?:id|ref)\W{0,4}$/i;

/** Consecutive groups of a run whose digits pass Luhn. */
interface Candidate extends Hit {
  digits: string;
}

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const digit = digits.charCodeAt(digits.length - 1 - place) - 48;
    sum += place % 2 === 0 ? digit : 2 * digit - (digit > 4 ? 9 : 0);
  }
  return sum % 10 === 0;
}

/** Whether the groups are a card's, with at most one line break, between two groups or inside one. */
function isPrinted({ text, runs }: Subject, candidate: Candidate): boolean {
  const { first, next } = candidate;
  let sizes = String(runs.size(first));
  for (let group = first + 1; group < next; group++) {
    sizes += `${runs.joint(group) === 'wrap' ? '/' : ','}${runs.size(group)}`;
  }
  if (!sizes.includes('/')) return PRINTED.test(sizes);

  // The end of one line and the start of the next are more often two numbers of a column or a log.
  if (endsName(text, candidate) || beginsName(text, candidate)) return false;
  if (next - first === 2) return runs.joint(first) === 'none' && runs.joint(next) !== 'wrap';
  const rejoined = sizes.replace(/(\d+)\/(\d+)/, (_, a: string, b: string) => String(Number(a) + Number(b)));
  return PRINTED.test(sizes.replace('/', ',')) || PRINTED.test(rejoined);
}

const isInMachineText = (text: string, span: Span) =>
  [endsName, beginsName, isOperand, isAssigned, isListItem, isInLogLine].some((test) => test(text, span));

/** No sum of money has the length of a common card, so a currency beside one belongs to the next field. */
function looksLikeBareCard(text: string, candidate: Candidate): boolean {
  if (hasUnit(text, candidate) || isNegative(text, candidate) || ROUND.test(candidate.digits)) return false;
  if (COMMON.test(candidate.digits)) return true;
  return !TICKS.test(candidate.digits) && !isMoney(text, candidate) && !isInMachineText(text, candidate);
}

/** Whether digits without groups, which have an issuer's prefix and length, are a card. */
function isBareCard(subject: Subject, candidate: Candidate): boolean {
  const { text, label } = subject;
  const { start, digits } = candidate;
  const looksLikeCard = looksLikeBareCard(text, candidate);
  if (looksLikeCard && !mayBeCued(text, candidate, label, NO_CARD)) return true;

  const cue = cueAt(text, candidate, label);
  if (cue?.direct === true && (cue.topic === 'REFERENCE' || cue.topic === 'VERSION')) {
    // Few other numbers have the check digit, prefix and length of a common card, so no field's name hides one.
    const isField = cue === label || isUnderIdKey(subject, candidate);
    if (isField && looksLikeCard && COMMON.test(digits)) return true;
    return CARD_ID_BEFORE.test(text.slice(Math.max(0, start - 16), start));
  }
  return looksLikeCard || weightFor('CARD', cue) > 0;
}

function isCard(subject: Subject, candidate: Candidate): boolean {
  const { text, runs, label } = subject;
  const { first, next, digits } = candidate;
  const isBare = next - first === 1;
  // Groups that are joined by dots throughout, as in `4111.1111.1111.1111.123`, are no decimals.
  const mayBeDecimal =
    isBare || /\.\d+\s|\s\d+\./.test(text.slice(Math.max(0, candidate.start - 1), candidate.end + 1));
  if (mayBeDecimal && isInDecimal(text, candidate)) return false;
  if (COMMON.test(digits) || RARE.test(digits)) {
    if (isBare) return isBareCard(subject, candidate);
    if (isPrinted(subject, candidate)) return true;
  }

  // Odd groups or an unknown issuer take a word that names a card.
  const isWhole = isBare || (runs.opensLine(first) && runs.opensLine(next));
  if (!isWhole || INSTANT.test(digits) || ONE_DIGIT_REPEATED.test(digits)) return false;
  return weightFor('CARD', cueAt(text, candidate, label)) > 0 && !isQuantity(text, candidate);
}

/** The longest card that starts at a group. */
function cardFrom(subject: Subject, first: number): Hit | undefined {
  const { runs } = subject;
  if (runs.joint(first) !== 'none' && runs.size(first) < 4) return undefined;
  if (runs.size(first) < MIN_DIGITS && runs.joint(first + 1) === 'none') return undefined;

  let found: Hit | undefined;
  let digits = '';
  for (let next = first + 1; digits.length + runs.size(next - 1) <= MAX_DIGITS; next++) {
    digits += runs.digits(next - 1);
    if (digits.length >= MIN_DIGITS && passesLuhn(digits)) {
      const mayBeChance = next - first <= 2;
      const candidate = { start: runs.start(first), end: runs.end(next - 1), first, next, digits, mayBeChance };
      if (isCard(subject, candidate)) found = candidate;
    }
    if (runs.joint(next) === 'none') break;
  }
  return found;
}

function cardsIn(subject: Subject): Hit[] {
  const { runs } = subject;
  const cards: Hit[] = [];
  let blocksBefore = 0;
  for (let first = 0; first < runs.groupCount; first++) {
    if (runs.opensLine(first)) blocksBefore = 0;
    // Deep in a row of four-digit blocks, one place in ten passes Luhn by chance.
    const found = blocksBefore <= 2 || runs.size(first) > 4 ? cardFrom(subject, first) : undefined;
    blocksBefore = runs.size(first) === 4 ? blocksBefore + 1 : 0;
    if (!found) continue;
    cards.push(found);
    // The card's own blocks do not count as a row.
    blocksBefore = first + 1 - found.next;
    // This may be chance too, with the real card starting inside it, unless another card follows at once.
    if (found.next > first + 1 && (runs.joint(found.next) === 'none' || cardFrom(subject, found.next))) {
      first = found.next - 1;
      blocksBefore = 0;
    }
  }
  return cards;
}

export const card: Detector = {
  type: 'CARD',
  minDigits: MIN_DIGITS,
  find: (subject) => withoutChanceHits(subject, cardsIn(subject), 'CARD', CHANCE),
};
