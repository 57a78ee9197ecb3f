// Detects payment card numbers. One number in ten passes the Luhn check by chance, so a card also
// needs an issuer's prefix or a cue word, and must not look like a timestamp, an id or a price.
import { cueAt, mayBeCued, topicsOf, weightFor } from '../context.js';
import type { Detector, ScanTarget } from '../detector.js';
import type { Span } from '../finding.js';
import { exactlyOneOf, raw } from '../regex.js';
import { type Hit, withoutChanceHits } from '../series.js';
import * as around from '../surroundings.js';

const MIN_DIGITS = 12;
const MAX_DIGITS = 19;
/** One random number in ten passes Luhn. A series with up to this share of hits is noise. */
const CHANCE = 1 / 3;

const NO_CARD = topicsOf('REFERENCE', 'VERSION');

/** The prefixes and lengths of nearly all cards in use. */
const COMMON = exactlyOneOf([
  raw`4\d{15}`, // Visa
  raw`(?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}`, // Mastercard
  raw`3[47]\d{13}`, // American Express
  raw`3(?:0[0-59]|[689]\d)\d{11}`, // Diners Club
  raw`35\d{14}`, // JCB
  raw`(?:6[0245]|81)\d{14}`, // Discover, UnionPay, RuPay
  raw`(?:5[06-8]|6[37])\d{14}`, // Maestro and national schemes
  raw`(?:220[0-4]|9792)\d{12}`, // Mir, Troy
]);
/** The other lengths that issuers use. Such numbers are far more often 64-bit ids. */
const RARE = exactlyOneOf([
  raw`4\d{12}(?:\d{6})?`, // Visa
  raw`3(?:0[0-59]|[689]\d)\d{13}`, // Diners Club
  raw`(?:1800|2131)\d{11}`, // JCB
  raw`(?:35|5[06-8]|6[02-57]|81)\d{15,17}`, // JCB, Maestro, Discover, UnionPay
]);
/** The group sizes that are printed on cards: `4,6,5` stands for `3782 822463 10005`. */
const PRINTED = /^(?:4,4,4,[1-4]|4,4,4,4,[1-3]|4,4,4,7|4,6,[45]|4,4,5|4,3,3,3|6,13|8,8)$/;
/** Matches a Unix time in milliseconds or finer, or a date and time such as `20311231235900`. */
const INSTANT = /^(?:1[4-9]\d{11}(?:\d{3}){0,2}$|20[0-3]\d(?:0[1-9]|1[0-2])[0-3]\d)/;
/** Matches a .NET timestamp, which Outlook puts into every link that it rewrites. */
const TICKS = /^6(?:3\d|4[0-4])\d{15}$/;
/** A number that ends in nine zeros is a limit or a duration, such as 30 days in nanoseconds. */
const ROUND = /0{9}$/;
const ONE_DIGIT_REPEATED = /^(\d)\1+$/;
/** `id` usually rules out a card, but `card_id` and `card ref` do not. */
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

/** Whether the digits are grouped as on a card, allowing for one line break. */
function isPrinted({ text, runs }: ScanTarget, candidate: Candidate): boolean {
  const { first, next } = candidate;
  let sizes = String(runs.size(first));
  for (let group = first + 1; group < next; group++) {
    sizes += `${runs.separator(group) === 'wrap' ? '/' : ','}${runs.size(group)}`;
  }
  if (!sizes.includes('/')) return PRINTED.test(sizes);

  // Digits on both sides of a line break are more often two numbers of a column or a log.
  if (around.endsName(text, candidate) || around.beginsName(text, candidate)) return false;
  if (next - first === 2) return runs.separator(first) === 'none' && runs.separator(next) !== 'wrap';
  const rejoined = sizes.replace(/(\d+)\/(\d+)/, (_, a: string, b: string) => String(Number(a) + Number(b)));
  return PRINTED.test(sizes.replace('/', ',')) || PRINTED.test(rejoined);
}

const isInMachineText = (text: string, span: Span) =>
  [around.endsName, around.beginsName, around.isOperand, around.isAssigned, around.isListItem, around.isInLogLine].some(
    (test) => test(text, span),
  );

/** No price is as long as a common card number, so a currency beside one is ignored. */
function looksLikeBareCard(text: string, candidate: Candidate): boolean {
  if (around.hasUnit(text, candidate) || around.isNegative(text, candidate) || ROUND.test(candidate.digits))
    return false;
  if (COMMON.test(candidate.digits)) return true;
  return !TICKS.test(candidate.digits) && !around.isMoney(text, candidate) && !isInMachineText(text, candidate);
}

/** Whether an ungrouped number with an issuer's prefix and length is a card. */
function isBareCard(target: ScanTarget, candidate: Candidate): boolean {
  const { text, label } = target;
  const { start, digits } = candidate;
  const looksLikeCard = looksLikeBareCard(text, candidate);
  if (looksLikeCard && !mayBeCued(text, candidate, label, NO_CARD)) return true;

  const cue = cueAt(text, candidate, label);
  if (cue?.direct === true && (cue.topic === 'REFERENCE' || cue.topic === 'VERSION')) {
    // A common card number is so distinctive that it is masked even under a key like `order_id`.
    const isField = cue === label || around.isUnderIdKey(target, candidate);
    if (isField && looksLikeCard && COMMON.test(digits)) return true;
    return CARD_ID_BEFORE.test(text.slice(Math.max(0, start - 16), start));
  }
  return looksLikeCard || weightFor('CARD', cue) > 0;
}

function isCard(target: ScanTarget, candidate: Candidate): boolean {
  const { text, runs, label } = target;
  const { first, next, digits } = candidate;
  const isBare = next - first === 1;
  // Groups that dots join throughout, as in `4111.1111.1111.1111.123`, are not decimals.
  const mayBeDecimal =
    isBare || /\.\d+\s|\s\d+\./.test(text.slice(Math.max(0, candidate.start - 1), candidate.end + 1));
  if (mayBeDecimal && around.isInDecimal(text, candidate)) return false;
  if (COMMON.test(digits) || RARE.test(digits)) {
    if (isBare) return isBareCard(target, candidate);
    if (isPrinted(target, candidate)) return true;
  }

  // Unusual groups or an unknown issuer count only beside a word such as `card`.
  const isWhole = isBare || (runs.opensLine(first) && runs.opensLine(next));
  if (!isWhole || INSTANT.test(digits) || ONE_DIGIT_REPEATED.test(digits)) return false;
  return weightFor('CARD', cueAt(text, candidate, label)) > 0 && !around.isQuantity(text, candidate);
}

/** Finds the longest card that starts at the group of digits `first`. */
function cardFrom(target: ScanTarget, first: number): Hit | undefined {
  const { runs } = target;
  if (runs.separator(first) !== 'none' && runs.size(first) < 4) return undefined;
  if (runs.size(first) < MIN_DIGITS && runs.separator(first + 1) === 'none') return undefined;

  let found: Hit | undefined;
  let digits = '';
  for (let next = first + 1; digits.length + runs.size(next - 1) <= MAX_DIGITS; next++) {
    digits += runs.digits(next - 1);
    if (digits.length >= MIN_DIGITS && passesLuhn(digits)) {
      const mayBeChance = next - first <= 2;
      const candidate = { start: runs.start(first), end: runs.end(next - 1), first, next, digits, mayBeChance };
      if (isCard(target, candidate)) found = candidate;
    }
    if (runs.separator(next) === 'none') break;
  }
  return found;
}

function cardsIn(target: ScanTarget): Hit[] {
  const { runs } = target;
  const cards: Hit[] = [];
  let blocksBefore = 0;
  for (let first = 0; first < runs.groupCount; first++) {
    if (runs.opensLine(first)) blocksBefore = 0;
    // In a long row of four-digit blocks, one start in ten passes Luhn, so only three are tried.
    const found = blocksBefore <= 2 || runs.size(first) > 4 ? cardFrom(target, first) : undefined;
    blocksBefore = runs.size(first) === 4 ? blocksBefore + 1 : 0;
    if (!found) continue;
    cards.push(found);
    // The count goes negative so that the card's own blocks do not count towards such a row.
    blocksBefore = first + 1 - found.next;
    // Starts inside this match are tried too, unless the run ends or another card follows.
    if (found.next > first + 1 && (runs.separator(found.next) === 'none' || cardFrom(target, found.next))) {
      first = found.next - 1;
      blocksBefore = 0;
    }
  }
  return cards;
}

export const card: Detector = {
  type: 'CARD',
  minDigits: MIN_DIGITS,
  find: (target) => withoutChanceHits(target, cardsIn(target), 'CARD', CHANCE),
};
