import { isList, isObject } from './json.js';

/** A 64-bit float keeps any number of this many significant digits. */
const EXACT_DIGITS = 15;

export const ROUNDED = 'holds a number with too many digits for JSON to keep exactly; declare and send it as a string';

const JSON_NUMBER = /^-?(0|[1-9]\d*)(?:\.(\d+))?(?:e([+-]?\d+))?$/i;

/** Splits a JSON number into digits and a power of ten: `1.50e3` is `15` and `2`. */
function decimalOf(text: string): { digits: string; exponent: number } {
  const [, whole = '', fraction = '', power = '0'] = JSON_NUMBER.exec(text) ?? [];
  const all = whole + fraction;
  let end = all.length;
  while (all[end - 1] === '0') end--;
  if (end === 0) return { digits: '0', exponent: 0 };
  return { digits: all.slice(0, end).replace(/^0+/, ''), exponent: Number(power) + whole.length - end };
}

/** Whether the text is a JSON number that loses no digit on its way into a prompt. */
export function isExactNumber(text: string): boolean {
  const number = Number(text);
  if (!Number.isFinite(number)) return false;
  if (String(number) === text) return true;
  if (!JSON_NUMBER.test(text)) return false;
  const [written, kept] = [decimalOf(text), decimalOf(String(number))];
  return written.digits === kept.digits && written.exponent === kept.exponent;
}

/**
 * Whether a value holds a whole number that JSON may have rounded: the id 12345678901234567890
 * arrives as 12345678901234567000. A quantity such as 6.02e23 is written with its exponent, and so
 * hides nothing. The value's depth must have been checked.
 */
export function holdsRoundedNumber(value: unknown): boolean {
  if (isList(value) || isObject(value)) return Object.values(value).some(holdsRoundedNumber);
  if (typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return false;
  return !String(value).includes('e') || decimalOf(String(value)).digits.length > EXACT_DIGITS;
}

/** Tests divisibility in decimal, because in binary 19.99 is not a multiple of 0.01. */
export function isMultiple(value: number, step: number): boolean {
  if (Number.isSafeInteger(value) && Number.isSafeInteger(step)) return value % step === 0;
  const [dividend, divisor] = [decimalOf(String(value)), decimalOf(String(step))];
  const shift = dividend.exponent - divisor.exponent;
  if (shift < 0) return value === 0;
  return (BigInt(dividend.digits) * 10n ** BigInt(shift)) % BigInt(divisor.digits) === 0n;
}
