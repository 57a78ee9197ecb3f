// Detects phone numbers. Each group of digits may start several candidates of different lengths. A
// candidate is a phone if a numbering plan has it and nothing rules it out, or if a cue word such
// as `Tel.` confirms it.
import { type CountryCode, getCountryCallingCode } from 'libphonenumber-js/max';
import { type Cue, cueAt, MAX_WEIGHT, mayBeCued, topicsOf, weightFor } from '../context.js';
import type { Detector, ScanTarget } from '../detector.js';
import type { DigitRuns } from '../digit-runs.js';
import type { Span } from '../finding.js';
import { anyOf, exactlyOneOf, matchAt, raw, testAt } from '../regex.js';
import { type Hit, withoutChanceHits } from '../series.js';
import * as around from '../surroundings.js';
import { type Fit, internationalFit, isNational } from './numbering-plans.js';

const MIN_DIGITS = 7;
const MAX_DIGITS = 15;

/** Matches the `+` of an international number, but not that of `a + 4155550123`. */
const PLUS_BEFORE = /(?<=((?<![\d+])\+\(?|(?<![\w)] ?)\+ ))/y;

/** One way to read a phone number that starts at a given group of digits. */
interface Candidate extends Span {
  written: string;
  digits: string;
  hasPlus: boolean;
  /** The index of the first group of digits after the candidate. */
  next: number;
  wraps: boolean;
  /** No other group of the same run of digits is on its lines. */
  alone: boolean;
  /** At most one other group is, such as the postal code in `CA 94107 415 555 0123`. */
  nearlyAlone: boolean;
}

/** The `+`, `+(` or `+ ` before a group, or an empty string. */
function plusBefore(text: string, runs: DigitRuns, group: number): string {
  const start = runs.start(group);
  const mayHavePlus = text.charAt(start - 1) === '+' || text.charAt(start - 2) === '+';
  return mayHavePlus ? (matchAt(PLUS_BEFORE, text, start)?.[1] ?? '') : '';
}

/** Lists candidates, longest first. None splits `12-34`, or crosses two line breaks. */
function candidatesFrom(text: string, runs: DigitRuns, first: number): Candidate[] {
  if (runs.separator(first) === 'tight' && text[runs.start(first) - 1] !== '+') return [];
  if (runs.size(first) < MIN_DIGITS && runs.separator(first + 1) === 'none') return [];
  const plus = plusBefore(text, runs, first);
  let start = runs.start(first) - plus.length;
  if (text[start - 1] === '(' && text[runs.end(first)] === ')' && runs.separator(first + 1) !== 'none') start--;
  // The international prefix 00 does not count towards the number's length.
  const maxDigits =
    MAX_DIGITS + (text.startsWith('00', runs.start(first)) && text[runs.start(first) + 2] !== '0' ? 2 : 0);

  const candidates: Candidate[] = [];
  let digits = '';
  let wraps = false;
  for (let next = first + 1; digits.length + runs.size(next - 1) <= maxDigits; next++) {
    digits += runs.digits(next - 1);
    const separator = runs.separator(next);
    if (digits.length >= MIN_DIGITS && separator !== 'tight') {
      const end = runs.end(next - 1);
      const alone = runs.opensLine(first) && runs.opensLine(next);
      const nearlyAlone = runs.opensLine(first)
        ? alone || runs.opensLine(next + 1)
        : runs.opensLine(first - 1) && runs.opensLine(next);
      const written = text.slice(start, end);
      candidates.push({ start, end, written, digits, hasPlus: plus !== '', next, wraps, alone, nearlyAlone });
    }
    if (separator === 'none' || (separator === 'wrap' && wraps)) break;
    wraps ||= separator === 'wrap';
  }
  return candidates.reverse();
}

/** A shorter number needs a cue word or a distinctive shape to count as a phone. */
const FULL_LENGTH = 10;

/** Spain and Poland have numbers this short. They need a cue word, but a vague one will do. */
const SHORTEST_NATIONAL = 9;

const EXIT_CODE = /^(?:00|011)(?=[1-9]\d{8})/;
/** Matches a separate country code, as in `0044 7700 900123`, but not `0044 1234 5678`. */
const SPELT_OUT_PREFIX = /^00[1-9]\d{1,2} (?!\d{4} \d{4}\b)/;
/** These shapes are so typical of phones that they count even in a range that is not in use. */
const DISTINCTIVE = exactlyOneOf([
  raw`\+?(?:1[-. ]?)?(?:\d{3}([-.·•])\d{3}\1|\d{3}[ /]\d{3}-|\(\d{3}\)[-. +]?\d{3}[-. +]?)\d{4}`, // 415-555-0123
  raw`\((?:0\d{1,4}|\d\d)\) ?\d{3,5}[- ]\d{3,4}`, // (02) 9876 5432
  raw`0[17]\d{3} \d{3} ?\d{3}`, // 07700 900123
]);
const MIN_DISTINCTIVE_DIGITS = 8;
const NORTH_AMERICAN = /^(?:1[-. ]?)?\(?\d{3}\D{1,4}(?:\d{3}\D{1,4}\d{4}|\d{7})$/;

const EPOCH = /^1[2-9]\d{8}(?:\d{3})?$/;
const COMPACT_DATE = /^(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d(?:\D?\d{2,6})?$/;
const RANGE = /^(?:(?:19|20)\d\d ?[-/] ?(?:19|20)\d\d|\d+00 ?- ?\d+00)$/;
const DECIMAL = /^\+?\d+\.\d+$/;
/** Matches measurements side by side: `90.838 2.206`, `55.041-55.348`, `2 0.01404892`. */
const DECIMALS = /^[1-9]\d*\.\d+[\s/-]+\d+\.\d|(?:^|\s)0\.\d|\d\.\d\s|\.\d+\r?\n/;
const THOUSANDS = /^\+?[1-9]\d{0,2}(?:(?: \d{3}){2,}|(?:\.\d{3}){2,})$/;
const VERSION = /^(?:\d\.\d+\.\d+|\d+\.\d\.\d+(?:\.\d+)?)$/;
/** Matches a postal code of the United States or Brazil, such as `94107-1234`. */
const POSTAL_CODE = /^\d{5}-\d{3,4}$/;
/** Matches two columns with a tab or two spaces between them. */
const PADDED = /^\d+(?: {2}|\t)\d+$/;
const ZEROS = /^[0\D]+$/;
/** Matches `100+200+3000`, `1_000_000` and `06/07/2019`. */
const ARITHMETIC = /\d\+|_|\/.*\//;
/** Matches the amount `+1112715.11`, but not a domain registrar's phone `+1.4155550134`. */
const SIGNED_AMOUNT = /^\+\d{4,}[-.]\d{1,3}(?:\.|$)/;
// Some slice of a row of numbers or a hex dump always looks like a phone. So among other numbers, a
// phone with spaces must start with 0 and an area code, and have at most three groups.
const CUT_FROM_ROW = /^(?:[1-9]\d*|\d{6,})\s|^(?:\d+\s+){3}|^\d{4}\s\d{4}\s\d{4}$/;

const mayBeCutFromRow = ({ written, alone, nearlyAlone }: Candidate) =>
  !alone && CUT_FROM_ROW.test(written) && !(nearlyAlone && /^\d{3} \d{3} \d{4}$/.test(written));

/** Whether a number is a typical constant: round in decimal or binary, or near, as 2147483646. */
function isConstant(digits: string): boolean {
  const value = Number(digits);
  return /(?:00000|99999)$|^0123456789/.test(digits) || (value + 1) % 2 ** 16 <= 1 || (value + 16) % 2 ** 24 <= 32;
}

const isDistinctive = ({ written }: Candidate) => DISTINCTIVE.test(written);

/** Whether ordinary numbers look the same: `4155550123`, `404 209 1234` or `+37631234`. */
const mayBeChance = ({ written }: Candidate) => /^(?:\d+|[1-9][\d\s]+|\+\d{1,9})$/.test(written);

const QUANTITY = anyOf(/^\+?\d+$/, THOUSANDS, DECIMAL);
const OTHER_NOTATION = anyOf(ARITHMETIC, DECIMAL, DECIMALS, THOUSANDS, VERSION);
const LOOKALIKE = anyOf(COMPACT_DATE, DECIMAL, DECIMALS, RANGE, POSTAL_CODE, PADDED);

/** The lowest weight of a cue (see `weightFor`) that makes this number a phone. */
function weightNeeded({ written, digits }: Candidate): number {
  if (VERSION.test(written) || ZEROS.test(written)) return Infinity;
  if (LOOKALIKE.test(written)) return MAX_WEIGHT;
  if (written !== digits) return THOUSANDS.test(written) ? 2 : 1;
  return digits.length < SHORTEST_NATIONAL || EPOCH.test(digits) || isConstant(digits) ? MAX_WEIGHT : 2;
}

function fitOf({ written, digits, hasPlus, alone }: Candidate): Fit {
  if (!hasPlus) {
    if (!alone || !digits.startsWith('0') || !EXIT_CODE.test(digits) || /^\d{7,}\D|^0\D/.test(written))
      return undefined;
    const fit = internationalFit(digits.replace(EXIT_CODE, ''));
    return fit === 'assigned' || SPELT_OUT_PREFIX.test(written) ? fit : undefined;
  }
  if (SIGNED_AMOUNT.test(written)) return undefined;
  const fit = internationalFit(digits);
  // A short `+376312345` may be a signed amount, so it counts only if the number is in use.
  const isShortAndBare = digits.length < FULL_LENGTH && /^\+\d+$/.test(written);
  return isShortAndBare && (fit !== 'assigned' || isConstant(digits)) ? undefined : fit;
}

/** Picks the longest international number in use, or else the longest of a valid length. */
function international(candidates: Candidate[]): Candidate | undefined {
  let assigned: Candidate | undefined;
  let possible: Candidate | undefined;
  for (const candidate of candidates) {
    const fit = fitOf(candidate);
    if (fit === 'assigned' && !candidate.wraps && candidate.digits.length >= FULL_LENGTH) return candidate;
    if (fit === 'assigned') assigned ??= candidate;
    if (fit === 'possible' && !candidate.wraps) possible ??= candidate;
  }
  return assigned ?? possible;
}

/** Whether a number, as it is grouped, is a national phone under one of these calling codes. */
function isLocal(candidate: Candidate, callingCodes: string[]): boolean {
  const { written, digits, hasPlus } = candidate;
  if (digits.length < MIN_DISTINCTIVE_DIGITS) return false;
  if (DISTINCTIVE.test(written)) return true;
  if (digits.length < FULL_LENGTH || hasPlus || mayBeCutFromRow(candidate)) return false;
  const isBare = written === digits;
  if (EPOCH.test(digits) || (!isBare && OTHER_NOTATION.test(written))) return false;

  const firstGroupLength = isBare ? digits.length : (/\d+/.exec(written)?.[0].length ?? 0);
  return callingCodes.some((code) => {
    if (code === '1') {
      const withCode = digits.startsWith('1') ? digits : `1${digits}`;
      return (isBare || NORTH_AMERICAN.test(written)) && internationalFit(withCode) === 'assigned';
    }
    // An international number may have lost its plus, as in a spreadsheet.
    const leadsWithCode = digits.startsWith(code) && (isBare ? digits.length > 11 : firstGroupLength === code.length);
    return (leadsWithCode && internationalFit(digits) === 'assigned') || isNational(code, digits, firstGroupLength);
  });
}

/** About half of all 32-bit numbers of ten digits are a phone in one of the default regions. */
const CHANCE = 2 / 3;

const PHONE = topicsOf('PHONE');
const NO_PHONE = topicsOf('ACCOUNT', 'VERSION', 'REFERENCE');

const EXTENSION =
  /,? ?\(?(?:x|ext(?:ension|n)?|int(?:erno)?|poste|ramal|anexo|доб|;ext=|转|分机|内線)[.:]? ?\d{1,6}(?![\dA-Za-z])/iy;
/** Rules out a product code such as `SKU-415-555-0123`, but not a longer name in capitals. */
const CODE_BEFORE = /(?<=[A-Z]-)(?<![A-Z]{5}-)/y;
/** Matches the one-letter labels of a mail signature, as in `t: 030 901820 | c 0171 234567`. */
const INITIAL_BEFORE = /(?<=(?:^|[\n|•·])[ \t>]{0,8}[cfmoptw][:.]?[ \t]{1,4})\(?0[1-9]\d{0,3}\)?[ /-]/iy;
const INITIAL: Cue = { topic: 'PHONE', direct: true, vague: true };
const IN_CODE = [around.endsName, around.isNegative, around.isOperand, around.isFileSize];
/** A Chinese mobile counts even after `x = `, since few numbers in code have its shape. */
const CHINESE_MOBILE = /^1[3-9]\d{9}$/;

/** Whether a phone clearly ends with this candidate, even if more digits follow. */
function isComplete({ text, runs }: ScanTarget, { written, digits, end, next }: Candidate): boolean {
  if (runs.opensLine(next)) return true;
  if (digits.length > 7 && text.slice(end, runs.start(next)).includes('/')) return true;
  // A single digit may be a count, as in `call 415 555 0123 3 times`.
  const isCountAfter = runs.size(next) === 1 && runs.separator(next + 1) === 'none' && !/ \d$/.test(written);
  return digits.length >= FULL_LENGTH && (isCountAfter || /^\+?\d+$|[-.]\d{4}$/.test(written));
}

/** Whether the digits are part of a name, such as `CVE-2024-22667` or `0760-5234921-zoom.jpg`. */
const isPartOfName = (text: string, candidate: Candidate) =>
  around.endsName(text, candidate) || (around.beginsName(text, candidate) && !candidate.written.includes(' '));

/** Picks the candidate that a cue word makes a phone, even if no numbering plan has it. */
function confirmedByCue(target: ScanTarget, candidates: Candidate[], cue: Cue | undefined): Candidate | undefined {
  const weight = weightFor('PHONE', cue);
  if (weight === 0) return undefined;
  const candidate = candidates.findLast((it) => (!it.wraps || weight === MAX_WEIGHT) && isComplete(target, it));
  if (!candidate || weight < weightNeeded(candidate)) return undefined;
  const isConvincing = cue?.direct === true || (cue?.vague === false && /^\d+(?:-\d+){3}/.test(candidate.written));
  return isConvincing || !isPartOfName(target.text, candidate) ? candidate : undefined;
}

/** Whether a label or the surrounding syntax shows that a valid number is not a phone. */
function isRuledOut(target: ScanTarget, candidate: Candidate, cue: Cue | undefined): boolean {
  const { text } = target;
  const { written, digits, hasPlus, start, wraps } = candidate;
  if (hasPlus || written.startsWith('(') || cue?.topic === 'PHONE') return false;
  const isLabelled = cue?.direct === true && cue.topic !== 'IP' && cue.topic !== 'CARD';
  if (written !== digits) {
    if (isLabelled && !cue.vague) return !(isDistinctive(candidate) && around.isUnderIdKey(target, candidate));
    if (isDistinctive(candidate)) return testAt(CODE_BEFORE, text, start);
    if (around.isResponse(text, candidate)) return true;
    return (
      isPartOfName(text, candidate) ||
      (wraps && (around.isAssigned(text, candidate) || around.beginsName(text, candidate)))
    );
  }
  if (isLabelled || isConstant(digits) || IN_CODE.some((test) => test(text, candidate))) return true;
  return around.isAssigned(text, candidate) && !CHINESE_MOBILE.test(digits);
}

/** Finds the phone that starts at a group. Within a row of numbers, a cue word is not enough. */
function phoneFrom(target: ScanTarget, first: number, inRow: boolean, callingCodes: string[]): Candidate | undefined {
  const { text, runs, label } = target;
  const candidates = candidatesFrom(text, runs, first);
  const longest = candidates.find(({ wraps }) => !wraps) ?? candidates[0];
  if (!longest) return undefined;
  const known = international(candidates) ?? candidates.findLast((candidate) => isLocal(candidate, callingCodes));
  if (inRow && !known) return undefined;

  // Finding the cue is slow, so it is skipped if it could neither extend nor reject the number.
  if (known === candidates[0] && known === longest) {
    const isBeyondLabels = known.hasPlus || !mayBeCued(text, known, label, NO_PHONE);
    if (isBeyondLabels && !isRuledOut(target, known, undefined)) return known;
  }

  const isInitialled =
    longest.digits.length >= SHORTEST_NATIONAL &&
    longest.digits.startsWith('0') &&
    testAt(INITIAL_BEFORE, text, longest.start);
  if (!known && !isInitialled && !mayBeCued(text, longest, label, PHONE)) return undefined;
  const cue = cueAt(text, known && inRow ? known : longest, label) ?? (isInitialled ? INITIAL : undefined);
  const confirmed = inRow ? undefined : confirmedByCue(target, candidates, cue);
  // A short confirmed number may be only the first line of the valid one, which then wins.
  if (!known || (confirmed && (confirmed.end >= known.end || confirmed.digits.length > FULL_LENGTH))) return confirmed;
  return isRuledOut(target, known, cue) ? confirmed : known;
}

/** No phone starts inside a row such as `7 12 3 45`, and skipping it keeps long rows cheap. */
const isInRowOfSmallNumbers = (text: string, runs: DigitRuns, group: number) =>
  runs.size(group) <= 2 && runs.size(group + 1) <= 2 && plusBefore(text, runs, group) === '';

/** Detects international numbers, national ones of these regions, and any with a cue word. */
export function phoneIn(regions: readonly CountryCode[]): Detector {
  const callingCodes = [...new Set(regions.map((region) => getCountryCallingCode(region)))];
  return {
    type: 'PHONE',
    minDigits: MIN_DIGITS,
    find(target) {
      const { text, runs } = target;
      const phones: Hit[] = [];
      for (let first = 0, afterPhone = 0; first < runs.groupCount; first = Math.max(first + 1, afterPhone)) {
        const inRow = first !== afterPhone && !runs.opensLine(first);
        if (inRow && isInRowOfSmallNumbers(text, runs, first)) continue;
        const phone = phoneFrom(target, first, inRow, callingCodes);
        if (!phone || (QUANTITY.test(phone.written) && around.isQuantity(text, phone))) continue;
        const end = matchAt(EXTENSION, text, phone.end) ? EXTENSION.lastIndex : phone.end;
        phones.push({ start: phone.start, end, first, next: phone.next, mayBeChance: mayBeChance(phone) });
        afterPhone = phone.next;
      }
      return withoutChanceHits(target, phones, 'PHONE', CHANCE);
    },
  };
}
