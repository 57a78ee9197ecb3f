import { cueAt, weightFor } from '../context.js';
import type { Detector, Subject } from '../detector.js';
import { type DigitRun, isQuantity } from '../digit-runs.js';
import type { Span } from '../finding.js';

const MIN_DIGITS = 12;
const MAX_DIGITS = 19;

const ISSUED = new RegExp(
  `^(?:${[
    String.raw`4\d{12}(?:\d{3}){0,2}`, // Visa
    String.raw`(?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}`, // Mastercard
    String.raw`3[47]\d{13}`, // American Express
    String.raw`3(?:0[0-59]|[689]\d)\d{11}(?:\d\d)?`, // Diners Club
    String.raw`35\d{14,17}|(?:1800|2131)\d{11}`, // JCB
    String.raw`(?:6[0245]|81)\d{14,17}`, // Discover, UnionPay, RuPay
    String.raw`(?:5[06-8]|6[37])\d{14,17}`, // Maestro and national schemes
    String.raw`(?:220[0-4]|9792)\d{12}`, // Mir, Troy
  ].join('|')})$`,
);
/** Group lengths as cards print them. */
const PRINTED = /^(?:4,4,4,[1-4]|4,4,4,4,[1-3]|4,4,4,7|4,6,[45]|4,4,5|4,3,3,3|6,13|8,8)$/;
/** Seconds since 1970 in finer units, or a date and time without separators. */
const INSTANT = /^(?:1[4-9]\d{11}(?:\d{3}){0,2}$|20[0-3]\d(?:0[1-9]|1[0-2])[0-3]\d)/;
/** An id is nobody's secret, unless it is a card's and has the form of its number. */
const CARD_ID_BEFORE = /card[-_ ]?(?:id|ref)\W{0,4}$/i;

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const digit = digits.charCodeAt(digits.length - 1 - place) - 48;
    sum += place % 2 === 0 ? digit : 2 * digit - (digit > 4 ? 9 : 0);
  }
  return sum % 10 === 0;
}

/** Group lengths, with a line break either between two groups or inside one. */
function isPrinted(groups: DigitRun): boolean {
  const lengths = groups.map(({ digits, joint }) => (joint === 'wrap' ? '/' : ',') + String(digits.length)).join('');
  const [apart, joined] = [
    lengths.replace('/', ','),
    lengths.replace(/(\d+)\/(\d+)/, (_, a: string, b: string) => String(Number(a) + Number(b))),
  ];
  return PRINTED.test(apart.slice(1)) || PRINTED.test(joined.slice(1)) || /^.\d+$/.test(joined);
}

/** Consecutive groups of a run whose digits pass Luhn. */
interface Candidate extends Span {
  groups: DigitRun;
  digits: string;
  /** No other group of the run is on its lines. */
  alone: boolean;
}

function isCard({ text, label }: Subject, candidate: Candidate): boolean {
  const { groups, digits, alone, start, end } = candidate;
  const isBare = groups.length === 1;
  const isUsual = ISSUED.test(digits) && (isBare || isPrinted(groups));
  if (!isUsual && (!(alone || isBare) || INSTANT.test(digits) || /^(\d)\1+$/.test(digits))) return false;
  const isDecimal = /\d\.$/.test(text.slice(start - 2, start)) || /^\.\d/.test(text.slice(end, end + 2));
  if (isBare && isDecimal) return false;

  const cue = cueAt(text, candidate, label);
  if (isUsual && CARD_ID_BEFORE.test(text.slice(Math.max(0, start - 16), start))) return true;
  if (weightFor('CARD', cue) > 0) return isUsual || !isQuantity(text, candidate);
  const isOtherNumber = cue?.direct === true && (cue.topic === 'REFERENCE' || cue.topic === 'VERSION');
  return isUsual && !(isBare && (isOtherNumber || isQuantity(text, candidate)));
}

/** The longest card that starts at a group. */
function cardFrom(subject: Subject, run: DigitRun, first: number): Candidate | undefined {
  const opening = run[first];
  const opensLine = first === 0 || opening?.joint === 'wrap';
  if (!opening || (first > 0 && opening.digits.length < 4)) return undefined;

  let found;
  let digits = '';
  for (let next = first + 1, group = run[first]; group; group = run[next++]) {
    digits += group.digits;
    if (digits.length > MAX_DIGITS) break;
    if (digits.length < MIN_DIGITS || !passesLuhn(digits)) continue;
    const alone = opensLine && (run[next]?.joint ?? 'wrap') === 'wrap';
    const candidate = { start: opening.start, end: group.end, groups: run.slice(first, next), digits, alone };
    if (isCard(subject, candidate)) found = candidate;
  }
  return found;
}

function cardsIn(subject: Subject, run: DigitRun): Candidate[] {
  const cards: Candidate[] = [];
  let likeGroupsBefore = 0;
  for (let first = 0, group = run[0]; group; group = run[++first]) {
    if (group.joint === 'wrap') likeGroupsBefore = 0;
    // Deep in a row of four-digit numbers, one place in ten passes Luhn by chance.
    const found = likeGroupsBefore <= 2 || group.digits.length > 4 ? cardFrom(subject, run, first) : undefined;
    likeGroupsBefore = group.digits.length === 4 ? likeGroupsBefore + 1 : 0;
    if (!found) continue;
    cards.push(found);
    likeGroupsBefore = 1 - found.groups.length;
    // This may be chance too, with the real card starting inside it, unless another card follows at once.
    if (cardFrom(subject, run, first + found.groups.length)) {
      first += found.groups.length - 1;
      likeGroupsBefore = 0;
    }
  }
  return cards;
}

export const card: Detector = {
  type: 'CARD',
  find(subject) {
    const cards: Span[] = [];
    if (subject.census.digits < MIN_DIGITS) return cards;
    for (const run of subject.runs) for (const { start, end } of cardsIn(subject, run)) cards.push({ start, end });
    return cards;
  },
};
