import type { Census } from './census.js';
import { isLetter } from './characters.js';
import { tokensOf } from './context.js';
import { IntList } from './int-list.js';
import { LABEL_WORDS, MEANINGS } from './vocabulary.js';

/**
 * How a group of digits is tied to the one before it: not at all; by `-`, `.` or a bracket; by a
 * space or the like; or over a line break.
 */
const JOINTS = ['none', 'tight', 'loose', 'wrap'] as const;
export type Joint = (typeof JOINTS)[number];

/**
 * The groups of digits in a text, numbered from 0. Groups that are tied together make a run, and
 * one run may hold several values: `4111 1111 1111 1111 123` is a card and its CVV.
 * A text can have millions of groups, so each is three integers and not an object.
 */
export class DigitRuns {
  readonly #text: string;
  readonly #fields = new IntList();

  constructor(text: string) {
    this.#text = text;
  }

  get groupCount(): number {
    return this.#fields.length / 3;
  }

  start(group: number): number {
    return this.#fields.at(3 * group);
  }

  end(group: number): number {
    return this.#fields.at(3 * group + 1);
  }

  /** Past the last group it is `none`, as at the start of any other run. */
  joint(group: number): Joint {
    return JOINTS[this.#fields.at(3 * group + 2)] ?? 'none';
  }

  size(group: number): number {
    return this.end(group) - this.start(group);
  }

  digits(group: number): string {
    return this.#text.slice(this.start(group), this.end(group));
  }

  /** Whether no earlier group of its run stands on this group's line. */
  opensLine(group: number): boolean {
    const joint = this.joint(group);
    return joint === 'none' || joint === 'wrap';
  }

  add(start: number, end: number, joint: Joint): void {
    this.#fields.push(start);
    this.#fields.push(end);
    this.#fields.push(JOINTS.indexOf(joint));
  }

  dropFrom(group: number): void {
    this.#fields.length = 3 * group;
  }
}

const NO_RUNS = new DigitRuns('');
const MIN_DIGITS = 7;
const UUID_LENGTH = 36;

const [DAY, MONTH, YEAR] = ['(?:0?[1-9]|[12]\\d|3[01])', '(?:0?[1-9]|1[0-2])', '(?:19|20)\\d\\d'];
const DOTTED_QUAD = String.raw`(?<!\d\.|\+)(?:1\d\d|2[0-5]\d|[1-9]\d?|0)(?:\.\d{1,3}){3}(?!\d|\.\d\d(?!\d))`;
const UUID = String.raw`\d{0,8}-[\da-fA-F]{4}-[\da-fA-F]{4}-[\da-fA-F]{4}-[\da-fA-F]{12}`;
const DATE = String.raw`(?<!\d[-.])(?:${YEAR}[-./]${MONTH}[-./]${DAY}|${DAY}[-./]${DAY}[-./]${YEAR})(?!\d|[-.]\d)`;
/** A comma starts a fraction only after seconds and before milliseconds or finer. Any other parts two fields. */
const FRACTION = String.raw`\.\d{1,9}|(?<=:\d\d:\d\d),(?:\d{3}){1,3}(?![- ]\d{4}[- ]\d{4})`;
const TIME = String.raw`\d\d?(?::\d\d){1,2}(?:${FRACTION})?(?!\d|[-. ]\d{3}[-. ]\d)`;
const SUM = String.raw`\d{1,3}(?:,\d{3}){1,6}(?:\.\d{1,9})?(?![\d-]| \d{3}|\.\d)`;
/** Only the last choice is a group. The others are consumed whole, so that no part of one is taken for a group. */
const GROUP = new RegExp(
  String.raw`(?=[\d-])(?:(?=\d{0,8}[-.,:/])(?:${DOTTED_QUAD}|${UUID}|${DATE}|${TIME}|${SUM})|(\d+))`,
  'g',
);

const TIGHT = /^(?:[-.·•]|[-.]?\(|\)[ +]?[-.(]? ?)$/;
const LOOSE = /^(?: {1,2}| ?[-/] ?|[+_]|(?:\+| | - )\()$/;
const WRAP = /^[-)]? ?\r?\n[ >]{0,4}$/;
const MAX_JOINT_LENGTH = 8;

const AREA_CODE = /(?<=\(\+?(?:\d{1,4} )?\d{1,5})/y;

const isLetterAt = (text: string, index: number) =>
  index >= 0 && index < text.length && isLetter(text.charCodeAt(index));
/** An extension, the rest of a card, or the next field of a page that lost its line breaks. */
const SUFFIX = /^(?:x\d|ext|exp|cv[vc]|https?:|www\.|e-?mail|fax|tel|phone|mobil)/i;

/** The runs that are long enough to hold a phone or card number. */
export function digitRunsIn(text: string, census: Census): DigitRuns {
  if (census.digits < MIN_DIGITS) return NO_RUNS;
  const runs = new DigitRuns(text);
  let runStart = 0;
  let runDigits = 0;
  // A UUID may begin well before its first digit.
  GROUP.lastIndex = Math.max(0, census.firstDigit - UUID_LENGTH);
  for (let match = GROUP.exec(text); match; match = GROUP.exec(text)) {
    const start = match.index;
    const end = GROUP.lastIndex;
    if (match[1] === undefined || isInsideWord(text, start, end)) continue;

    const joint = runDigits === 0 ? 'none' : jointOf(text, runs, start, end);
    if (joint === 'none') {
      if (runDigits < MIN_DIGITS) runs.dropFrom(runStart);
      runStart = runs.groupCount;
      runDigits = 0;
    }
    runs.add(start, end, joint);
    runDigits += end - start;
  }
  if (runDigits < MIN_DIGITS) runs.dropFrom(runStart);
  return runs;
}

/** How the digits from `start` to `end` are tied to the last group of `runs`. */
function jointOf(text: string, runs: DigitRuns, start: number, end: number): Joint {
  const previous = runs.groupCount - 1;
  if (start - runs.end(previous) > MAX_JOINT_LENGTH) return 'none';
  const gap = text.slice(runs.end(previous), start);
  if (gap === ' ') return 'loose';
  if (gap === '-' || gap === '.') return 'tight';
  // A tab parts the fields of a table, unless it parts the blocks of a card.
  if (gap === '\t') return runs.size(previous) === 4 && end - start === 4 ? 'loose' : 'none';
  // A bracket that holds more than an area code ends the number in it.
  AREA_CODE.lastIndex = runs.end(previous);
  if (gap.startsWith(')') && !AREA_CODE.test(text)) return 'none';
  if (TIGHT.test(gap)) return 'tight';
  if (LOOSE.test(gap)) return 'loose';
  return WRAP.test(gap) ? 'wrap' : 'none';
}

/** Digits that touch letters belong to a hash or a name, unless the letters label them, as in `telNo5550134x12`. */
function isInsideWord(text: string, start: number, end: number): boolean {
  if (isLetterAt(text, end) && !SUFFIX.test(text.slice(end, end + 6))) return true;
  if (!isLetterAt(text, start - 1)) return false;
  const word = /(?<![A-Za-z\d])[A-Za-z]+$/.exec(text.slice(Math.max(0, start - 16), start))?.[0] ?? '';
  // A card's magnetic stripe begins so.
  if (word === 'B' && text[start - 2] === '%') return false;
  const label = tokensOf(word).findLast((hump) => !LABEL_WORDS.has(hump.toLowerCase())) ?? '';
  const topic = MEANINGS.get(label.toLowerCase())?.topic;
  return topic !== 'PHONE' && topic !== 'CARD';
}
