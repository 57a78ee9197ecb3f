import type { DigitRuns } from '../digit-runs.js';
import type { Span } from '../finding.js';
import { matchAt } from '../match-at.js';

export const MIN_DIGITS = 7;
const MAX_DIGITS = 15;

/** A plus that is no sum's or operator's, with the bracket or space that may follow it. */
const PLUS_BEFORE = /(?<=((?<![\d+])\+\(?|(?<![\w)] ?)\+ ))/y;

/** One way to end a number that starts at a given group. */
export interface Reading extends Span {
  written: string;
  digits: string;
  hasPlus: boolean;
  /** The index of the group after it. */
  next: number;
  wraps: boolean;
  /** No other group of the run is on its lines. */
  alone: boolean;
  /** At most one is, such as the postal code in `CA 94107 415 555 0123`. */
  nearlyAlone: boolean;
}

/** The `+`, `+(` or `+ ` before a group, or an empty string. */
export function plusBefore(text: string, runs: DigitRuns, group: number): string {
  const start = runs.start(group);
  const mayHavePlus = text.charAt(start - 1) === '+' || text.charAt(start - 2) === '+';
  return mayHavePlus ? (matchAt(PLUS_BEFORE, text, start)?.[1] ?? '') : '';
}

/** Longest first. A reading neither starts nor ends at a tight joint, and crosses at most one line break. */
export function readingsFrom(text: string, runs: DigitRuns, first: number): Reading[] {
  if (runs.joint(first) === 'tight' && text[runs.start(first) - 1] !== '+') return [];
  if (runs.size(first) < MIN_DIGITS && runs.joint(first + 1) === 'none') return [];
  const plus = plusBefore(text, runs, first);
  let start = runs.start(first) - plus.length;
  if (text[start - 1] === '(' && text[runs.end(first)] === ')' && runs.joint(first + 1) !== 'none') start--;
  // The exit code 00 is no part of the number.
  const maxDigits =
    MAX_DIGITS + (text.startsWith('00', runs.start(first)) && text[runs.start(first) + 2] !== '0' ? 2 : 0);

  const readings: Reading[] = [];
  let digits = '';
  let wraps = false;
  for (let next = first + 1; digits.length + runs.size(next - 1) <= maxDigits; next++) {
    digits += runs.digits(next - 1);
    const joint = runs.joint(next);
    if (digits.length >= MIN_DIGITS && joint !== 'tight') {
      const end = runs.end(next - 1);
      const alone = runs.opensLine(first) && runs.opensLine(next);
      const nearlyAlone = runs.opensLine(first)
        ? alone || runs.opensLine(next + 1)
        : runs.opensLine(first - 1) && runs.opensLine(next);
      const written = text.slice(start, end);
      readings.push({ start, end, written, digits, hasPlus: plus !== '', next, wraps, alone, nearlyAlone });
    }
    if (joint === 'none' || (joint === 'wrap' && wraps)) break;
    wraps ||= joint === 'wrap';
  }
  return readings.reverse();
}
