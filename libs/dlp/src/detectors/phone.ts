import { type CountryCode, getCountryCallingCode } from 'libphonenumber-js/max';
import { type Cue, cueAt, weightFor } from '../context.js';
import type { Detector, Subject } from '../detector.js';
import { type DigitRun, isQuantity } from '../digit-runs.js';
import type { Span } from '../finding.js';
import { internationalFit, isNational } from './numbering-plans.js';
import { type Reading, readingsFrom } from './phone-readings.js';
import { DECIMAL, DOTTED_VERSION, isRound, NORTH_AMERICAN, TELLING, THOUSANDS, weightNeeded } from './phone-shapes.js';

export const DEFAULT_PHONE_REGIONS: readonly CountryCode[] = ['US', 'GB', 'CN', 'IT'];

/** With nothing to speak for it, a shorter number is too often something else. */
const MIN_UNAIDED_DIGITS = 10;

const EXIT_CODE = /^(?:00|011)(?=[1-9]\d{8})/;
const EXTENSION = /,? ?\(?(?:x|ext(?:ension|n)?|int(?:erno)?|poste|;ext=|转|分机)[.:]? ?\d{1,6}(?![\dA-Za-z])/iy;
/** `limit = 2125550142`, `"n": 2125550142`, `#2125550142`, `/2125550142`, `ABC-2125550142`, `3 * 2125550142` */
const CODE_BEFORE = /(?:[=*<#] ?|": ?|[A-Za-z\d][-_./]|[(\[]-|\w[(\[]|(?:^|\s)-)$/;

const HAS_PLUS = /^\(?\+/;

function international(readings: Reading[]): Reading | undefined {
  let possible;
  for (const reading of readings) {
    const { written, digits, wraps } = reading;
    const hasPlus = HAS_PLUS.test(written);
    if (!hasPlus && !EXIT_CODE.test(digits)) continue;
    const fit = internationalFit(hasPlus ? digits : digits.replace(EXIT_CODE, ''));
    // `+1.4155550134` is how registrars write a phone; `+1112715.11` is a gain.
    if (/^\+\d{4,}\.\d+$/.test(written) || (hasPlus && digits.length < 9 && !/^\(?\+[2-9]\d\d?\D/.test(written)))
      continue;
    if (fit === 'assigned' && (hasPlus || reading.alone) && !(wraps && readings.some(isOnOneLineAndAssigned)))
      return reading;
    if (fit && hasPlus && !wraps) possible ??= reading;
  }
  return possible;
}

const isOnOneLineAndAssigned = ({ wraps, digits }: Reading) =>
  !wraps && digits.length > MIN_UNAIDED_DIGITS && internationalFit(digits.replace(EXIT_CODE, '')) === 'assigned';

/** Whether the number itself, in the way that it is written, is a phone of one of the org's regions. */
function isLocal({ written, digits, alone }: Reading, callingCodes: string[]): boolean {
  if (TELLING.test(written)) return true;
  if (digits.length < MIN_UNAIDED_DIGITS || /^\+|\d\+|_/.test(written)) return false;
  if (DECIMAL.test(written) || THOUSANDS.test(written) || DOTTED_VERSION.test(written)) return false;
  // Out of a row of numbers, some few always make a phone.
  if (!alone && /^[1-9]\d*\s/.test(written)) return false;
  if (NORTH_AMERICAN.test(written) && callingCodes.includes('1') && isNational('1', digits, digits.length)) return true;
  const firstGroupLength = /\d+/.exec(written)?.[0].length ?? 0;
  return callingCodes.some((code) => isNational(code, digits, firstGroupLength));
}

/** The reading that a context word vouches for: all that is on the line, up to where a number plainly ends. */
function vouchedFor(text: string, run: DigitRun, readings: Reading[], cue: Cue | undefined): Reading | undefined {
  const weight = weightFor('PHONE', cue);
  if (weight === 0) return undefined;
  const onLine = readings.filter(({ wraps }) => !wraps);
  const reading =
    onLine.findLast(
      ({ written, digits, next }) =>
        (run[next]?.joint ?? 'wrap') === 'wrap' ||
        (text[run[next - 1]?.end ?? 0] === '/' && digits.length > 7) ||
        text.startsWith(' / ', run[next - 1]?.end) ||
        (digits.length >= MIN_UNAIDED_DIGITS &&
          (/^\+?\d+$|[-.]\d{4}$/.test(written) ||
            (run[next]?.digits.length === 1 && next + 1 === run.length && !/ \d$/.test(written)))),
    ) ?? (onLine.length === 0 && weight === 3 ? readings.find(({ alone }) => alone) : undefined);
  if (!reading || DOTTED_VERSION.test(reading.written)) return undefined;
  return weight >= weightNeeded(reading.written, reading.digits) ? reading : undefined;
}

function isSpokenAgainst(text: string, reading: Reading, cue: Cue | undefined): boolean {
  const { written, digits, start } = reading;
  if (HAS_PLUS.test(written) || written.startsWith('(') || cue?.topic === 'PHONE') return false;
  if (cue?.direct && cue.topic !== 'IP') return true;
  const before = text.slice(Math.max(0, start - 3), start);
  if (written !== digits) return /(?:[A-Z]-|#)$/.test(before);
  // Few numbers in code have eleven digits and the form of a mobile's.
  return isRound(digits) || (CODE_BEFORE.test(before) && !(/^1[3-9]\d{9}$/.test(digits) && /[=:] ?$/.test(before)));
}

function findInRun({ text, label }: Subject, run: DigitRun, callingCodes: string[], spans: Span[]): void {
  for (let first = 0; first < run.length;) {
    const readings = readingsFrom(text, run, first);
    const joint = run[first++]?.joint;
    const around = readings.find(({ wraps }) => !wraps) ?? readings[0];
    if (!around) continue;

    const opensNumber = first === 1 || joint === 'wrap' || spans.at(-1)?.end === run[first - 2]?.end;
    const recognised = () => international(readings) ?? readings.findLast((reading) => isLocal(reading, callingCodes));
    let cue = opensNumber ? cueAt(text, around, label) : undefined;
    let phone = vouchedFor(text, run, readings, cue);
    // What a word vouches for may be only the first line of a number.
    if (!phone || (readings[0]?.wraps && phone.digits.length <= MIN_UNAIDED_DIGITS)) {
      const reading = recognised();
      if (reading && !opensNumber) cue = cueAt(text, reading, label);
      if (reading && reading.end > (phone?.end ?? 0) && !isSpokenAgainst(text, reading, cue)) phone = reading;
    }
    if (!phone) continue;
    const { written, digits, start, end, next } = phone;
    const mayBeQuantity =
      written.replace('+', '') === digits || THOUSANDS.test(written.replace('+', '')) || DECIMAL.test(written);
    if (mayBeQuantity && isQuantity(text, phone)) continue;

    EXTENSION.lastIndex = end;
    spans.push({ start, end: EXTENSION.test(text) ? EXTENSION.lastIndex : end });
    first = next;
  }
}

/** International numbers, national ones of these regions, and any that a context word vouches for. */
export function phoneIn(regions: readonly CountryCode[]): Detector {
  const callingCodes = [...new Set(regions.map((region) => getCountryCallingCode(region)))];
  return {
    type: 'PHONE',
    find(subject) {
      const spans: Span[] = [];
      for (const run of subject.runs) findInRun(subject, run, callingCodes, spans);
      return spans;
    },
  };
}
