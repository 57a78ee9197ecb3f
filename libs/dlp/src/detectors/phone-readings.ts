import type { DigitRun } from '../digit-runs.js';
import type { Span } from '../finding.js';

const MIN_DIGITS = 7;
const MAX_DIGITS = 15;

/** A plus that is no sum's or operator's, with the bracket or space that may follow it. */
const PLUS_BEFORE = /(?:(?<![\d+])\+\(?|(?<![\w)] ?)\+ )$/;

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
}

/** Longest first. A reading neither starts nor ends at a tight joint, and crosses at most one line break. */
export function readingsFrom(text: string, run: DigitRun, first: number): Reading[] {
  const opening = run[first];
  if (!opening || (opening.joint === 'tight' && text[opening.start - 1] !== '+')) return [];
  // Digits spelt out one by one are read from their start only, which keeps a long row of them cheap.
  if (first > 0 && opening.digits.length === 1 && run[first + 1]?.digits.length === 1) return [];
  const plus = PLUS_BEFORE.exec(text.slice(Math.max(0, opening.start - 4), opening.start))?.[0] ?? '';
  let start = opening.start - plus.length;
  if (text[start - 1] === '(' && text[opening.end] === ')' && first + 1 < run.length) start--;

  const opensLine = first === 0 || opening.joint === 'wrap';
  const readings: Reading[] = [];
  let digits = '';
  let wraps = 0;
  for (let next = first + 1, group = run[first]; group; group = run[next++]) {
    if (group !== opening && group.joint === 'wrap') wraps++;
    digits += group.digits;
    if (wraps > 1 || digits.length > MAX_DIGITS + (digits.startsWith('00') ? 2 : 0)) break;
    const joint = run[next]?.joint ?? 'wrap';
    if (digits.length < MIN_DIGITS || joint === 'tight') continue;
    const { end } = group;
    const alone = opensLine && joint === 'wrap';
    readings.push({
      start,
      end,
      written: text.slice(start, end),
      digits,
      hasPlus: plus !== '',
      next,
      wraps: wraps > 0,
      alone,
    });
  }
  return readings.reverse();
}
