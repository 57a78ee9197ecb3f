/** What the way that a number is written says for or against a phone. */

/** The North American 3-3-4, or any area code in brackets. These need not be in use to be phones. */
export const TELLING =
  /^(?:(?:1[-. ]?)?(?:\d{3}([-.])\d{3}\1|\d{3}[ /]\d{3}-|\(\d{3}\)[-. +]?\d{3}[-. +]?)\d{4}|\((?:0\d{1,4}|\d\d)\) ?\d{3,5}[- ]\d{3,4})$/;

/** The same groups with weaker separators, which count once the number is in use. */
export const NORTH_AMERICAN = /^(?:1\D{1,2})?\(?\d{3}\D{1,4}(?:\d{3}\D{1,4}\d{4}|\d{7})$/;

const EPOCH = /^1[2-9]\d{8}(?:\d{3})?$/;
const COMPACT_DATE = /^(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d(?:\D?\d{2,6})?$/;
const RANGE = /^(?:(?:19|20)\d\d ?[-/] ?(?:19|20)\d\d|\d+00 ?- ?\d+00)$/;
export const DECIMAL = /^[+-]?\d+\.\d+$/;
export const THOUSANDS = /^[1-9]\d{0,2}(?:(?: \d{3}){2,}|(?:\.\d{3}){2,})$/;
export const DOTTED_VERSION = /^\d{1,3}\.\d{1,3}\.\d{1,3}\.\d{1,3}$|^\d\.\d+\.\d+$|^\d+\.\d\.\d+(?:\.\d+)?$/;

/** Limits and sizes in code: round in decimal, or in binary. */
export const isRound = (digits: string) => /(?:00000|99999)$/.test(digits) || (Number(digits) + 1) % 4096 <= 1;

/** How much a context word must weigh to make a phone of this number. */
export function weightNeeded(written: string, digits: string): number {
  if (written === digits) {
    return digits.length < 10 || EPOCH.test(digits) || COMPACT_DATE.test(digits) || isRound(digits) ? 3 : 2;
  }
  if (DECIMAL.test(written) || RANGE.test(written) || COMPACT_DATE.test(written)) return 3;
  return THOUSANDS.test(written) ? 2 : 1;
}
