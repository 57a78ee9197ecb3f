import { proseOf } from '../passage.js';

/** What follows the first digit of a price: more digits, a magnitude, a range, a rate or a currency. */
const REST_OF_PRICE = String.raw`\w|[.,]\d|\+|[-–]\$?\d{2}|[-–]\d|\/(?:mo|month|day|week|hour|hr|year|yr|seat|[GT]B|\d\w*)\b| (?:per|each|million|billion|trillion|USD|dollars?)\b`;

/** `$N` that is neither a price nor escaped. */
export const NUMBERED = String.raw`(?<![\\$])\$(?<digit>\d)(?!${REST_OF_PRICE})`;
const PRICE = new RegExp(String.raw`\$\d(?:${REST_OF_PRICE})`);

const HINT_WORD = /<([^<>]*)>|\[([^[\]]*)\]|(\S+)/g;

const digitsIn = (text: string) => new Set(Array.from(text.matchAll(new RegExp(NUMBERED, 'g')), (it) => Number(it[1])));

export const wordsOfHint = (hint: string): string[] =>
  Array.from(hint.matchAll(HINT_WORD), (match) => match[1] ?? match[2] ?? match[0]);

/**
 * The digits that stand for arguments in this text, each with its position from 0. Mostly there are none: `$1` is more
 * often shell, SQL or a regex, so it takes an argument hint and a use in prose.
 */
export function positionsOfDigits(text: string, hint: string | undefined): Map<number, number> {
  const positions = new Map<number, number>();
  if (hint === undefined) return positions;
  const prose = proseOf(text);
  const inProse = digitsIn(prose);
  const anywhere = digitsIn(text);
  const first = inProse.has(0) && !PRICE.test(prose) ? 0 : 1;
  const hinted = wordsOfHint(hint).length;
  // A lone $5 among two arguments is a price.
  for (let digit = first; digit <= 9 && (anywhere.has(digit) || digit - first < hinted); digit++) {
    if (anywhere.has(digit)) positions.set(digit, digit - first);
  }
  const isUsed = [...positions.keys()].some((digit) => inProse.has(digit));
  return isUsed && (positions.has(first) || text.includes('$ARGUMENTS')) ? positions : new Map<number, number>();
}
