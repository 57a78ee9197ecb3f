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

/** Whether the groups from `first` to `last`, whose digits pass Luhn, are a card. */
function isCard({ text, label }: Subject, run: DigitRun, first: number, last: number, span: Span, digits: string) {
  const groups = run.slice(first, last + 1);
  const [before, after] = [run[first - 1], run[last + 1]];
  const isWhole = (!before || groups[0]?.joint === 'wrap') && (!after || after.joint === 'wrap');
  const isUsual = ISSUED.test(digits) && (first === last || isPrinted(groups));
  if (!isUsual && ((!isWhole && first !== last) || INSTANT.test(digits) || /^(\d)\1+$/.test(digits))) return false;
  // Either side of a decimal point.
  if (
    first === last &&
    (/\d\.$/.test(text.slice(span.start - 2, span.start)) || /^\.\d/.test(text.slice(span.end, span.end + 2)))
  ) {
    return false;
  }

  const cue = cueAt(text, span, label);
  if (weightFor('CARD', cue) > 0) return isUsual || !isQuantity(text, span);
  if (!isUsual) return false;
  if (first === last)
    return !isQuantity(text, span) && !(cue?.direct && (cue.topic === 'REFERENCE' || cue.topic === 'VERSION'));
  // In a longer row of like groups, one window in ten passes Luhn by chance; a row of whole cards does not.
  const isInRow = before?.digits.length === 4 && groups[0]?.joint !== 'wrap';
  return !isInRow || last + 1 === run.length;
}

/** The longest card that starts at a group, and the group after it. */
function cardFrom(subject: Subject, run: DigitRun, first: number): { span: Span; next: number } | undefined {
  const start = run[first]?.start ?? 0;
  let found;
  let digits = '';
  for (let last = first, group = run[last]; group; group = run[++last]) {
    digits += group.digits;
    if (digits.length > MAX_DIGITS) break;
    const span = { start, end: group.end };
    if (digits.length < MIN_DIGITS || !passesLuhn(digits) || !isCard(subject, run, first, last, span, digits)) continue;
    found = { span, next: last + 1 };
  }
  return found;
}

export const card: Detector = {
  type: 'CARD',
  find(subject) {
    const spans: Span[] = [];
    for (const run of subject.runs) {
      for (let first = 0; first < run.length; first++) {
        const found = cardFrom(subject, run, first);
        if (found) spans.push(found.span);
      }
    }
    return spans;
  },
};
