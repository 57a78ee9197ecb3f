import { type CountryCode, getCountryCallingCode } from 'libphonenumber-js/max';
import { type Cue, cueAt, MAX_WEIGHT, mayBeCued, weightFor } from '../context.js';
import type { Detector, Subject } from '../detector.js';
import type { DigitRuns } from '../digit-runs.js';
import { matchAt } from '../match-at.js';
import { isQuantity } from '../quantities.js';
import { type Hit, withoutChanceHits } from '../series.js';
import {
  beginsName,
  endsName,
  isAssigned,
  isFileSize,
  isNegative,
  isOperand,
  isResponse,
  isUnderIdKey,
} from '../surroundings.js';
import { topicsOf } from '../topics-near.js';
import { MIN_DIGITS, plusBefore, type Reading, readingsFrom } from './phone-readings.js';
import {
  FULL_LENGTH,
  hasTellingShape,
  international,
  isConstant,
  isLocal,
  mayBeChance,
  mayBeQuantity,
  SHORTEST_NATIONAL,
  weightNeeded,
} from './phone-shapes.js';

/** About half of all 32-bit numbers of ten digits are a phone in one of the default regions. */
const CHANCE = 2 / 3;

const PHONE = topicsOf('PHONE');
const NO_PHONE = topicsOf('ACCOUNT', 'VERSION', 'REFERENCE');

const EXTENSION =
  /,? ?\(?(?:x|ext(?:ension|n)?|int(?:erno)?|poste|ramal|anexo|доб|;ext=|转|分机|内線)[.:]? ?\d{1,6}(?![\dA-Za-z])/iy;
/** `SKU-415-555-0123`, unlike the end of a name in capitals. */
const CODE_BEFORE = /(?<=[A-Z]-)(?<![A-Z]{5}-)/y;
/** A signature labels a phone with any initial, as in `t: 030 901820 | c 0171 234567`. So does code a variable. */
const INITIAL_BEFORE = /(?<=(?:^|[\n|•·])[ \t>]{0,8}[cfmoptw][:.]?[ \t]{1,4})\(?0[1-9]\d{0,3}\)?[ /-]/iy;
const INITIAL: Cue = { topic: 'PHONE', direct: true, vague: true };
const IN_CODE = [endsName, isNegative, isOperand, isFileSize];
/** Few numbers in code have the eleven digits of a Chinese mobile. */
const CHINESE_MOBILE = /^1[3-9]\d{9}$/;

/** Whether a number plainly ends with this reading, although the run may go on. */
function isComplete({ text, runs }: Subject, { written, digits, end, next }: Reading): boolean {
  if (runs.opensLine(next)) return true;
  if (digits.length > 7 && text.slice(end, runs.start(next)).includes('/')) return true;
  // As in `call 415 555 0123 3 times`.
  const isCountAfter = runs.size(next) === 1 && runs.joint(next + 1) === 'none' && !/ \d$/.test(written);
  return digits.length >= FULL_LENGTH && (isCountAfter || /^\+?\d+$|[-.]\d{4}$/.test(written));
}

/** `CVE-2024-22667`, `0760-5234921-zoom.jpg` */
const isPartOfName = (text: string, reading: Reading) =>
  endsName(text, reading) || (beginsName(text, reading) && !reading.written.includes(' '));

/** The reading that a context word makes a phone, whatever the numbering plans say. */
function vouchedFor(subject: Subject, readings: Reading[], cue: Cue | undefined): Reading | undefined {
  const weight = weightFor('PHONE', cue);
  if (weight === 0) return undefined;
  const reading = readings.findLast((it) => (!it.wraps || weight === MAX_WEIGHT) && isComplete(subject, it));
  if (!reading || weight < weightNeeded(reading)) return undefined;
  const isConvincing = cue?.direct === true || (cue?.vague === false && /^\d+(?:-\d+){3}/.test(reading.written));
  return isConvincing || !isPartOfName(subject.text, reading) ? reading : undefined;
}

/** Whether a label or the signs around it show that a number with a phone's digits is something else. */
function isSpokenAgainst(subject: Subject, reading: Reading, cue: Cue | undefined): boolean {
  const { text } = subject;
  const { written, digits, hasPlus, start, wraps } = reading;
  if (hasPlus || written.startsWith('(') || cue?.topic === 'PHONE') return false;
  const isLabelled = cue?.direct === true && cue.topic !== 'IP' && cue.topic !== 'CARD';
  if (written !== digits) {
    if (isLabelled && !cue.vague) return !(hasTellingShape(reading) && isUnderIdKey(subject, reading));
    if (hasTellingShape(reading)) return matchAt(CODE_BEFORE, text, start) !== null;
    if (isResponse(text, reading)) return true;
    return isPartOfName(text, reading) || (wraps && (isAssigned(text, reading) || beginsName(text, reading)));
  }
  if (isLabelled || isConstant(digits) || IN_CODE.some((test) => test(text, reading))) return true;
  return isAssigned(text, reading) && !CHINESE_MOBILE.test(digits);
}

/** The phone that starts at a group. A context word vouches for none that starts `amid` other numbers. */
function phoneFrom(subject: Subject, first: number, amid: boolean, callingCodes: string[]): Reading | undefined {
  const { text, runs, label } = subject;
  const readings = readingsFrom(text, runs, first);
  const longest = readings.find(({ wraps }) => !wraps) ?? readings[0];
  if (!longest) return undefined;
  const known = international(readings) ?? readings.findLast((reading) => isLocal(reading, callingCodes));
  if (amid && !known) return undefined;

  // Reading the words around a number is slow, and needless where they could neither lengthen it nor speak against it.
  if (known === readings[0] && known === longest) {
    const isBeyondLabels = known.hasPlus || !mayBeCued(text, known, label, NO_PHONE);
    if (isBeyondLabels && !isSpokenAgainst(subject, known, undefined)) return known;
  }

  const isInitialled =
    longest.digits.length >= SHORTEST_NATIONAL &&
    longest.digits.startsWith('0') &&
    matchAt(INITIAL_BEFORE, text, longest.start) !== null;
  if (!known && !isInitialled && !mayBeCued(text, longest, label, PHONE)) return undefined;
  const cue = cueAt(text, known && amid ? known : longest, label) ?? (isInitialled ? INITIAL : undefined);
  const vouched = amid ? undefined : vouchedFor(subject, readings, cue);
  // A short one may be only the first line of a number.
  if (!known || (vouched && (vouched.end >= known.end || vouched.digits.length > FULL_LENGTH))) return vouched;
  return isSpokenAgainst(subject, known, cue) ? vouched : known;
}

/** In the middle of a row such as `7 12 3 45`, no phone starts. Passing over it keeps a long row cheap. */
const isInRowOfSmallNumbers = (text: string, runs: DigitRuns, group: number) =>
  runs.size(group) <= 2 && runs.size(group + 1) <= 2 && plusBefore(text, runs, group) === '';

/** International numbers, national ones of these regions, and any that a context word vouches for. */
export function phoneIn(regions: readonly CountryCode[]): Detector {
  const callingCodes = [...new Set(regions.map((region) => getCountryCallingCode(region)))];
  return {
    type: 'PHONE',
    minDigits: MIN_DIGITS,
    find(subject) {
      const { text, runs } = subject;
      const phones: Hit[] = [];
      for (let first = 0, afterPhone = 0; first < runs.groupCount; first = Math.max(first + 1, afterPhone)) {
        const amid = first !== afterPhone && !runs.opensLine(first);
        if (amid && isInRowOfSmallNumbers(text, runs, first)) continue;
        const phone = phoneFrom(subject, first, amid, callingCodes);
        if (!phone || (mayBeQuantity(phone) && isQuantity(text, phone))) continue;
        const end = matchAt(EXTENSION, text, phone.end) ? EXTENSION.lastIndex : phone.end;
        phones.push({ start: phone.start, end, first, next: phone.next, mayBeChance: mayBeChance(phone) });
        afterPhone = phone.next;
      }
      return withoutChanceHits(subject, phones, 'PHONE', CHANCE);
    },
  };
}
