import { anyOf } from '../any-of.js';
import { MAX_WEIGHT } from '../context.js';
import { type Fit, internationalFit, isNational } from './numbering-plans.js';
import type { Reading } from './phone-readings.js';

/** With nothing to speak for it, a shorter number is too often something else. */
export const FULL_LENGTH = 10;

/** As in Spain and Poland. A number of this length needs a word beside it, but a vague one will do. */
export const SHORTEST_NATIONAL = 9;

const EXIT_CODE = /^(?:00|011)(?=[1-9]\d{8})/;
/** `0044 7700 900123`: the country's code stands apart, in groups unlike those of a row of four-digit numbers. */
const SPELT_OUT_PREFIX = /^00[1-9]\d{1,2} (?!\d{4} \d{4}\b)/;
/** These shapes are phones even in a range that is not in use. */
const TELLING = new RegExp(
  `^(?:${[
    String.raw`\+?(?:1[-. ]?)?(?:\d{3}([-.·•])\d{3}\1|\d{3}[ /]\d{3}-|\(\d{3}\)[-. +]?\d{3}[-. +]?)\d{4}`, // 415-555-0123
    String.raw`\((?:0\d{1,4}|\d\d)\) ?\d{3,5}[- ]\d{3,4}`, // (02) 9876 5432
    String.raw`0[17]\d{3} \d{3} ?\d{3}`, // 07700 900123
  ].join('|')})$`,
);
const MIN_TELLING_DIGITS = 8;
const NORTH_AMERICAN = /^(?:1[-. ]?)?\(?\d{3}\D{1,4}(?:\d{3}\D{1,4}\d{4}|\d{7})$/;

const EPOCH = /^1[2-9]\d{8}(?:\d{3})?$/;
const COMPACT_DATE = /^(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d(?:\D?\d{2,6})?$/;
const RANGE = /^(?:(?:19|20)\d\d ?[-/] ?(?:19|20)\d\d|\d+00 ?- ?\d+00)$/;
const DECIMAL = /^\+?\d+\.\d+$/;
/** `90.838 2.206`, `55.041-55.348`, `2 0.01404892`, `137.0 2564037`: measurements side by side. */
const DECIMALS = /^[1-9]\d*\.\d+[\s/-]+\d+\.\d|(?:^|\s)0\.\d|\d\.\d\s|\.\d+\r?\n/;
const THOUSANDS = /^\+?[1-9]\d{0,2}(?:(?: \d{3}){2,}|(?:\.\d{3}){2,})$/;
const VERSION = /^(?:\d\.\d+\.\d+|\d+\.\d\.\d+(?:\.\d+)?)$/;
/** As the United States and Brazil write them. */
const POSTAL_CODE = /^\d{5}-\d{3,4}$/;
/** `1702  2113`: the padding between two columns. */
const PADDED = /^\d+(?: {2}|\t)\d+$/;
const ZEROS = /^[0\D]+$/;
/** `100+200+3000`, `1_000_000`, `06/07/2019` */
const ARITHMETIC = /\d\+|_|\/.*\//;
/** `+1112715.11`, unlike the `+1.4155550134` of a domain registrar. */
const GAIN = /^\+\d{4,}[-.]\d{1,3}(?:\.|$)/;
/**
 * Out of a row of numbers, a hex dump or a card, some few always make a phone. Among other numbers,
 * one with spaces must begin with a trunk zero and an area code, and have at most three groups.
 */
const CUT_FROM_ROW = /^(?:[1-9]\d*|\d{6,})\s|^(?:\d+\s+){3}|^\d{4}\s\d{4}\s\d{4}$/;

const mayBeCutFromRow = ({ written, alone, nearlyAlone }: Reading) =>
  !alone && CUT_FROM_ROW.test(written) && !(nearlyAlone && /^\d{3} \d{3} \d{4}$/.test(written));

/** Limits, sizes and alphabets in code: round in decimal or in binary, or a few off, as 2147483646 is. */
export function isConstant(digits: string): boolean {
  const value = Number(digits);
  return /(?:00000|99999)$|^0123456789/.test(digits) || (value + 1) % 2 ** 16 <= 1 || (value + 16) % 2 ** 24 <= 32;
}

export const hasTellingShape = ({ written }: Reading) => TELLING.test(written);

export const mayBeQuantity = ({ written }: Reading) => QUANTITY.test(written);

/** Whether plain numbers are written so too: `4155550123`, the columns `404 209 1234`, or the gain `+37631234`. */
export const mayBeChance = ({ written }: Reading) => /^(?:\d+|[1-9][\d\s]+|\+\d{1,9})$/.test(written);

const QUANTITY = anyOf(/^\+?\d+$/, THOUSANDS, DECIMAL);
const OTHER_NOTATION = anyOf(ARITHMETIC, DECIMAL, DECIMALS, THOUSANDS, VERSION);
const LOOKALIKE = anyOf(COMPACT_DATE, DECIMAL, DECIMALS, RANGE, POSTAL_CODE, PADDED);

/** How much a context word must weigh to make a phone of this number. */
export function weightNeeded({ written, digits }: Reading): number {
  if (VERSION.test(written) || ZEROS.test(written)) return Infinity;
  if (LOOKALIKE.test(written)) return MAX_WEIGHT;
  if (written !== digits) return THOUSANDS.test(written) ? 2 : 1;
  return digits.length < SHORTEST_NATIONAL || EPOCH.test(digits) || isConstant(digits) ? MAX_WEIGHT : 2;
}

function fitOf({ written, digits, hasPlus, alone }: Reading): Fit {
  if (!hasPlus) {
    if (!alone || !digits.startsWith('0') || !EXIT_CODE.test(digits) || /^\d{7,}\D|^0\D/.test(written))
      return undefined;
    const fit = internationalFit(digits.replace(EXIT_CODE, ''));
    return fit === 'assigned' || SPELT_OUT_PREFIX.test(written) ? fit : undefined;
  }
  if (GAIN.test(written)) return undefined;
  const fit = internationalFit(digits);
  // Short and without groups, it is a gain too, unless it is in use, as Andorra's `+376312345` is.
  const isShortAndBare = digits.length < FULL_LENGTH && /^\+\d+$/.test(written);
  return isShortAndBare && (fit !== 'assigned' || isConstant(digits)) ? undefined : fit;
}

/** The longest reading that is in use, on one line if it can be; failing that, the longest of a right length. */
export function international(readings: Reading[]): Reading | undefined {
  let assigned: Reading | undefined;
  let possible: Reading | undefined;
  for (const reading of readings) {
    const fit = fitOf(reading);
    if (fit === 'assigned' && !reading.wraps && reading.digits.length >= FULL_LENGTH) return reading;
    if (fit === 'assigned') assigned ??= reading;
    if (fit === 'possible' && !reading.wraps) possible ??= reading;
  }
  return assigned ?? possible;
}

/** Whether the number itself, in the way that it is written, is a phone under one of these calling codes. */
export function isLocal(reading: Reading, callingCodes: string[]): boolean {
  const { written, digits, hasPlus } = reading;
  if (digits.length < MIN_TELLING_DIGITS) return false;
  if (TELLING.test(written)) return true;
  if (digits.length < FULL_LENGTH || hasPlus || mayBeCutFromRow(reading)) return false;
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
