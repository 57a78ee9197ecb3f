import { internationalFit, isNational } from './numbering-plans.js';
import type { Reading } from './phone-readings.js';

/** With nothing to speak for it, a shorter number is too often something else. */
export const FULL_LENGTH = 10;

const EXIT_CODE = /^(?:00|011)(?=[1-9]\d{8})/;
/** `0044 7700 900123`: the country's code stands apart, in groups unlike those of a row of four-digit numbers. */
const SPELT_OUT_PREFIX = /^00[1-9]\d{1,2} (?!\d{4} \d{4}\b)/;
/** The North American 3-3-4, the British 5-6, and an area code in brackets, are phones even in a range that is not in use. */
const TELLING = [
  /^\+?(?:1[-. ]?)?(?:\d{3}([-.·•])\d{3}\1|\d{3}[ /]\d{3}-|\(\d{3}\)[-. +]?\d{3}[-. +]?)\d{4}$/,
  /^\((?:0\d{1,4}|\d\d)\) ?\d{3,5}[- ]\d{3,4}$/,
  /^0[17]\d{3} \d{3} ?\d{3}$/,
];
const MIN_TELLING_DIGITS = 8;
const NORTH_AMERICAN = /^(?:1[-. ]?)?\(?\d{3}\D{1,4}(?:\d{3}\D{1,4}\d{4}|\d{7})$/;

const EPOCH = /^1[2-9]\d{8}(?:\d{3})?$/;
const COMPACT_DATE = /^(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d(?:\D?\d{2,6})?$/;
const RANGE = /^(?:(?:19|20)\d\d ?[-/] ?(?:19|20)\d\d|\d+00 ?- ?\d+00)$/;
const DECIMAL = /^\+?\d+\.\d+$/;
const THOUSANDS = /^\+?[1-9]\d{0,2}(?:(?: \d{3}){2,}|(?:\.\d{3}){2,})$/;
const VERSION = /^(?:\d\.\d+\.\d+|\d+\.\d\.\d+(?:\.\d+)?)$/;

/** Limits, sizes and alphabets in code. */
export const isConstant = (digits: string) =>
  /(?:00000|99999|^0123456789)$/.test(digits) || (Number(digits) + 1) % 4096 <= 1;

export const mayBeQuantity = ({ written }: Reading) =>
  /^\+?\d+$/.test(written) || THOUSANDS.test(written) || DECIMAL.test(written);

/** How much a context word must weigh to make a phone of this number. */
export function weightNeeded({ written, digits }: Reading): number {
  if (VERSION.test(written)) return Infinity;
  if (COMPACT_DATE.test(written) || DECIMAL.test(written) || RANGE.test(written)) return 3;
  if (written === digits) return digits.length < FULL_LENGTH || EPOCH.test(digits) || isConstant(digits) ? 3 : 2;
  return THOUSANDS.test(written) ? 2 : 1;
}

function fitOf({ written, digits, hasPlus, alone }: Reading) {
  if (!hasPlus) {
    if (!alone || !EXIT_CODE.test(digits) || /^\d{7,}\D/.test(written)) return undefined;
    const fit = internationalFit(digits.replace(EXIT_CODE, ''));
    return fit === 'assigned' || SPELT_OUT_PREFIX.test(written) ? fit : undefined;
  }
  // `+1.4155550134` is how registrars write a phone; `+1112715.11` and `+2905551` are gains.
  const isGain =
    /^\+\d{4,}[-.]\d{1,3}(?:\.|$)/.test(written) || (digits.length < FULL_LENGTH && /^\+\d+$/.test(written));
  return isGain ? undefined : internationalFit(digits);
}

/** The longest reading that is in use, on one line if it can be; failing that, the longest of a right length. */
export function international(readings: Reading[]): Reading | undefined {
  return (
    readings.find(
      (reading) => !reading.wraps && reading.digits.length >= FULL_LENGTH && fitOf(reading) === 'assigned',
    ) ??
    readings.find((reading) => fitOf(reading) === 'assigned') ??
    readings.find((reading) => !reading.wraps && fitOf(reading) === 'possible')
  );
}

/** Whether the number itself, in the way that it is written, is a phone under one of these calling codes. */
export function isLocal({ written, digits, hasPlus, alone }: Reading, callingCodes: string[]): boolean {
  if (digits.length < MIN_TELLING_DIGITS) return false;
  if (TELLING.some((shape) => shape.test(written))) return true;
  if (digits.length < FULL_LENGTH || hasPlus || EPOCH.test(digits) || /\d\+|_|\/.*\//.test(written)) return false;
  if (DECIMAL.test(written) || THOUSANDS.test(written) || VERSION.test(written)) return false;
  // Out of a row of numbers, a hex dump or a card, some few always make a phone.
  if (!alone && /^[1-9]\d*\s|^(?:\d+\s+){3}|^\d{4}\s\d{4}\s\d{4}$/.test(written)) return false;
  const firstGroupLength = /\d+/.exec(written)?.[0].length ?? 0;
  const leadsWith = (code: string) => firstGroupLength === code.length || (written === digits && digits.length > 11);
  // An international number whose plus was lost, as in a spreadsheet.
  if (callingCodes.some((code) => code !== '1' && digits.startsWith(code) && leadsWith(code))) {
    if (internationalFit(digits) === 'assigned') return true;
  }
  return callingCodes.some((code) =>
    code === '1'
      ? (written === digits || NORTH_AMERICAN.test(written)) &&
        internationalFit(digits.replace(/^1?/, '1')) === 'assigned'
      : isNational(code, digits, firstGroupLength),
  );
}
