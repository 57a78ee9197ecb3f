import { type CountryCode, getCountryCallingCode } from 'libphonenumber-js/max';
import { type Cue, cueAt, weightFor } from '../context.js';
import type { Detector, Subject } from '../detector.js';
import { type DigitRun, isQuantity } from '../digit-runs.js';
import type { Span } from '../finding.js';
import { type Reading, readingsFrom } from './phone-readings.js';
import { FULL_LENGTH, international, isConstant, isLocal, mayBeQuantity, weightNeeded } from './phone-shapes.js';

const EXTENSION = /,? ?\(?(?:x|ext(?:ension|n)?|int(?:erno)?|poste|;ext=|转|分机)[.:]? ?\d{1,6}(?![\dA-Za-z])/iy;
/** `limit = N`, `"n": N` */
const ASSIGNED = /(?:=|":) ?$/;
/** `3 * N`, `#N`, `runs/N`, `job-N`, `f(N`, `-N`, `-> N` */
const IN_CODE = /(?:[*<#] ?|[A-Za-z]\/|[A-Za-z\d][-_.]|\w[([]|(?:^|[\s([])-|[-=]> )$/;
/** Few numbers in code have the eleven digits of a Chinese mobile. */
const CHINESE_MOBILE = /^1[3-9]\d{9}$/;

/** Whether a number plainly ends with this reading, although the run may go on. */
function isComplete(text: string, run: DigitRun, { written, digits, end, next }: Reading): boolean {
  const following = run[next];
  if (!following || following.joint === 'wrap') return true;
  if (digits.length > 7 && text.slice(end, following.start).includes('/')) return true;
  const isCountAfter = following.digits.length === 1 && next + 1 === run.length && !/ \d$/.test(written);
  return digits.length >= FULL_LENGTH && (isCountAfter || /^\+?\d+$|[-.]\d{4}$/.test(written));
}

/** The reading that a context word makes a phone, whatever the numbering plans say. */
function vouchedFor(text: string, run: DigitRun, readings: Reading[], cue: Cue | undefined): Reading | undefined {
  const weight = weightFor('PHONE', cue);
  if (weight === 0) return undefined;
  const reading = readings.findLast((it) => (!it.wraps || weight === 3) && isComplete(text, run, it));
  return reading && weight >= weightNeeded(reading) ? reading : undefined;
}

function isSpokenAgainst(text: string, { written, digits, hasPlus, start }: Reading, cue: Cue | undefined): boolean {
  if (hasPlus || written.startsWith('(') || cue?.topic === 'PHONE') return false;
  const isLabelled = cue?.direct === true && cue.topic !== 'IP';
  const before = text.slice(Math.max(0, start - 3), start);
  if (written !== digits) return (isLabelled && !cue.vague) || /(?:[A-Z]-|#)$/.test(before);
  if (isLabelled || isConstant(digits) || IN_CODE.test(before)) return true;
  return ASSIGNED.test(before) && !CHINESE_MOBILE.test(digits);
}

/** The phone that starts at a group. A context word vouches for none that starts in the middle of other numbers. */
function phoneFrom(
  { text, label }: Subject,
  run: DigitRun,
  readings: Reading[],
  mayBeVouchedFor: boolean,
  callingCodes: string[],
): Reading | undefined {
  const longest = readings.find(({ wraps }) => !wraps) ?? readings[0];
  if (!longest) return undefined;
  const cue = mayBeVouchedFor ? cueAt(text, longest, label) : undefined;
  const vouched = vouchedFor(text, run, readings, cue);
  // A short one may be only the first line of a number.
  if (vouched && (vouched.digits.length > FULL_LENGTH || vouched === readings[0])) return vouched;

  const known = international(readings) ?? readings.findLast((reading) => isLocal(reading, callingCodes));
  if (!known || (vouched && vouched.end >= known.end)) return vouched;
  return isSpokenAgainst(text, known, mayBeVouchedFor ? cue : cueAt(text, known, label)) ? vouched : known;
}

/** International numbers, national ones of these regions, and any that a context word vouches for. */
export function phoneIn(regions: readonly CountryCode[]): Detector {
  const callingCodes = [...new Set(regions.map((region) => getCountryCallingCode(region)))];
  return {
    type: 'PHONE',
    find(subject) {
      const { text, runs } = subject;
      if (runs.length === 0) return [];
      const spans: Span[] = [];
      for (const run of runs) {
        let free = 0;
        for (const [first, { joint }] of run.entries()) {
          if (first < free) continue;
          const readings = readingsFrom(text, run, first);
          const phone = phoneFrom(subject, run, readings, first === free || joint === 'wrap', callingCodes);
          if (!phone || (mayBeQuantity(phone) && isQuantity(text, phone))) continue;
          EXTENSION.lastIndex = phone.end;
          spans.push({ start: phone.start, end: EXTENSION.test(text) ? EXTENSION.lastIndex : phone.end });
          free = phone.next;
        }
      }
      return spans;
    },
  };
}
