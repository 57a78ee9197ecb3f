import type { Census } from './census.js';
import { tokensOf } from './context.js';
import type { Span } from './finding.js';
import { LABEL_WORDS, MEANINGS } from './vocabulary.js';

/** How a group is tied to the one before it: by `-`, `.` or a bracket; by a space or the like; or over a line. */
export type Joint = 'tight' | 'loose' | 'wrap';

export interface DigitGroup extends Span {
  digits: string;
  joint: Joint;
}

/** Neighbouring groups of digits. One run may hold several values, such as a card and its CVV. */
export type DigitRun = DigitGroup[];

const MIN_DIGITS = 7;
const UUID_LENGTH = 36;

const [DAY, MONTH, YEAR] = ['(?:0?[1-9]|[12]\\d|3[01])', '(?:0?[1-9]|1[0-2])', '(?:19|20)\\d\\d'];
const NEVER_A_VALUE = [
  String.raw`(?<!\d\.|\+)(?:1\d\d|2[0-5]\d|[1-9]\d?)(?:\.\d{1,3}){3}(?!\d|\.\d\d(?!\d))`,
  String.raw`\d{0,8}-[\da-fA-F]{4}-[\da-fA-F]{4}-[\da-fA-F]{4}-[\da-fA-F]{12}`,
  String.raw`(?<!\d[-.])(?:${YEAR}[-./]${MONTH}[-./]${DAY}|${DAY}[-./]${DAY}[-./]${YEAR})(?!\d|[-.]\d)`,
  String.raw`\d\d?(?::\d\d){1,2}(?:[.,]\d{1,9})?(?!\d|[-. ]\d{3}[-. ]\d)`,
  String.raw`\d{1,3}(?:,\d{3}){1,6}(?:\.\d{1,9})?(?![\d-]| \d{3})`,
];
/** Dotted quads, UUIDs, dates, times and sums are consumed whole, so that no part of one is taken for a group. */
const GROUP = new RegExp(`(?=[\\d-])(?:${NEVER_A_VALUE.join('|')}|(\\d+))`, 'g');

const TIGHT = /^(?:[-.·•]|[-.]?\(|\)[ +]?[-.(]? ?)$/;
const LOOSE = /^(?: {1,2}| ?[-/] ?|[+_]|[ +]\()$/;
const WRAP = /^[-)]? ?\r?\n[ >]{0,4}$/;

const AREA_CODE = /(?<=\(\+?(?:\d{1,4} )?\d{1,5})/y;

const LETTER = /[A-Za-z]/;
const SUFFIX = /^(?:x\d|ext|exp|cv[vc])/i;

/** The runs that are long enough to hold a phone or card number. */
export function digitRunsIn(text: string, census: Census): DigitRun[] {
  if (census.digits < MIN_DIGITS) return [];
  const runs: DigitRun[] = [];
  let run: DigitRun = [];
  let length = 0;
  // A UUID may begin well before its first digit.
  GROUP.lastIndex = Math.max(0, census.firstDigit - UUID_LENGTH);
  for (let match = GROUP.exec(text); match; match = GROUP.exec(text)) {
    const digits = match[1];
    const [start, end] = [match.index, GROUP.lastIndex];
    if (digits === undefined || isInsideWord(text, start, end)) continue;

    const previous = run.at(-1);
    const joint = previous && jointOf(text, previous, start, digits);
    if (!joint) {
      if (length >= MIN_DIGITS) runs.push(run);
      [run, length] = [[], 0];
    }
    run.push({ start, end, digits, joint: joint ?? 'loose' });
    length += digits.length;
  }
  if (length >= MIN_DIGITS) runs.push(run);
  return runs;
}

function jointOf(text: string, previous: DigitGroup, start: number, digits: string): Joint | undefined {
  const gap = text.slice(previous.end, start);
  if (gap === ' ') return 'loose';
  // A tab parts the fields of a table, unless it parts the blocks of a card.
  if (gap === '\t') return previous.digits.length === 4 && digits.length === 4 ? 'loose' : undefined;
  // A bracket that holds more than an area code ends the number in it.
  AREA_CODE.lastIndex = previous.end;
  if (gap.startsWith(')') && !AREA_CODE.test(text)) return undefined;
  if (TIGHT.test(gap)) return 'tight';
  if (LOOSE.test(gap)) return 'loose';
  return WRAP.test(gap) ? 'wrap' : undefined;
}

/** Digits that touch letters belong to a hash or a name, unless the letters label them, as in `telNo5550134x12`. */
function isInsideWord(text: string, start: number, end: number): boolean {
  if (LETTER.test(text.charAt(end)) && !SUFFIX.test(text.slice(end, end + 3))) return true;
  if (!LETTER.test(text.charAt(start - 1))) return false;
  const word = /(?<![A-Za-z\d])[A-Za-z]+$/.exec(text.slice(Math.max(0, start - 16), start))?.[0] ?? '';
  // A card's magnetic stripe begins so.
  if (word === 'B' && text[start - 2] === '%') return false;
  const label = tokensOf(word).findLast((hump) => !LABEL_WORDS.has(hump.toLowerCase())) ?? '';
  const topic = MEANINGS.get(label.toLowerCase())?.topic;
  return topic !== 'PHONE' && topic !== 'CARD';
}

const CURRENCY_BEFORE = /(?<=(?:[$€£¥₹￥]|\b(?:USD|EUR|GBP|CNY|RMB|JPY|CHF)) ?)/y;
const UNIT_AFTER = new RegExp(
  String.raw`,\d\d(?![\d,])| ?(?:[$€£¥₹元円个次条人万](?!\d)|(?:USD|EUR|GBP|CNY|RMB|JPY|CHF|SEK|NOK|DKK|PLN|CZK|HUF|RUB|INR|` +
    String.raw`IDR|VND|KRW|BRL|CAD|AUD|kr|euros?|dollars|[nuµm]s|secs?|(?:nano|micro|milli)?seconds|[KMGT]i?B|bytes|` +
    String.raw`bits|[kMG]?Hz|km|kg|rows|records|items|users|people|requests|tokens|units|views|times|files|downloads)\b)`,
  'iy',
);

/** Whether a currency or a unit makes this number a quantity. */
export function isQuantity(text: string, { start, end }: Span): boolean {
  CURRENCY_BEFORE.lastIndex = start;
  UNIT_AFTER.lastIndex = end;
  return CURRENCY_BEFORE.test(text) || UNIT_AFTER.test(text);
}
