import { isLetter } from './characters.js';
import { tokensOf } from './context.js';
import { IntList } from './int-list.js';
import { raw, testAt } from './regex.js';
import type { TextProfile } from './text-profile.js';
import { LABEL_WORDS, MEANINGS } from './vocabulary.js';

// What joins a group of digits to the one before it: nothing, a `-`, `.` or bracket (`tight`), a
// space or the like (`loose`), or a line break (`wrap`).
const SEPARATORS = ['none', 'tight', 'loose', 'wrap'] as const;
export type Separator = (typeof SEPARATORS)[number];

/**
 * The groups of digits in a text, numbered from 0. Joined groups make a run, which may hold several
 * values: `4111 1111 1111 1111 123` is a card and its CVV. A text can have millions of groups, so
 * each is stored as three integers.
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

  /** What joins a group to the one before it. Past the last group, it is `none`. */
  separator(group: number): Separator {
    return SEPARATORS[this.#fields.at(3 * group + 2)] ?? 'none';
  }

  size(group: number): number {
    return this.end(group) - this.start(group);
  }

  digits(group: number): string {
    return this.#text.slice(this.start(group), this.end(group));
  }

  /** Whether a group is the first of its run on its line. */
  opensLine(group: number): boolean {
    const separator = this.separator(group);
    return separator === 'none' || separator === 'wrap';
  }

  add(start: number, end: number, separator: Separator): void {
    this.#fields.push(start);
    this.#fields.push(end);
    this.#fields.push(SEPARATORS.indexOf(separator));
  }

  dropFrom(group: number): void {
    this.#fields.length = 3 * group;
  }
}

const NO_RUNS = new DigitRuns('');
const MIN_DIGITS = 7;
const UUID_LENGTH = 36;

const [DAY, MONTH, YEAR] = ['(?:0?[1-9]|[12]\\d|3[01])', '(?:0?[1-9]|1[0-2])', '(?:19|20)\\d\\d'];
const DOTTED_QUAD = raw`(?<!\d\.|\+)(?:1\d\d|2[0-5]\d|[1-9]\d?|0)(?:\.\d{1,3}){3}(?!\d|\.\d\d(?!\d))`;
const UUID = raw`\d{0,8}-[\da-fA-F]{4}-[\da-fA-F]{4}-[\da-fA-F]{4}-[\da-fA-F]{12}`;
const DATE = raw`(?<!\d[-.])(?:${YEAR}[-./]${MONTH}[-./]${DAY}|${DAY}[-./]${DAY}[-./]${YEAR})(?!\d|[-.]\d)`;
/** A comma starts a fraction only in a time such as `12:30:45,123`. Elsewhere it splits fields. */
const FRACTION = raw`\.\d{1,9}|(?<=:\d\d:\d\d),(?:\d{3}){1,3}(?![- ]\d{4}[- ]\d{4})`;
const TIME = raw`\d\d?(?::\d\d){1,2}(?:${FRACTION})?(?!\d|[-. ]\d{3}[-. ]\d)`;
const SUM = raw`\d{1,3}(?:,\d{3}){1,6}(?:\.\d{1,9})?(?![\d-]| \d{3}|\.\d)`;
/** Captures a group of digits. Dates, UUIDs and the like are matched whole, so they are skipped. */
const GROUP = new RegExp(
  raw`(?=[\d-])(?:(?=\d{0,8}[-.,:/])(?:${DOTTED_QUAD}|${UUID}|${DATE}|${TIME}|${SUM})|(\d+))`,
  'g',
);

const TIGHT = /^(?:[-.·•]|[-.]?\(|\)[ +]?[-.(]? ?)$/;
const LOOSE = /^(?: {1,2}| ?[-/] ?|[+_]|(?:\+| | - )\()$/;
const WRAP = /^[-)]? ?\r?\n[ >]{0,4}$/;
const MAX_SEPARATOR_LENGTH = 8;

const AREA_CODE = /(?<=\(\+?(?:\d{1,4} )?\d{1,5})/y;

const isLetterAt = (text: string, index: number) =>
  index >= 0 && index < text.length && isLetter(text.charCodeAt(index));
/** These letters may touch a number: an extension (`x12`), `cvv`, or a label such as `fax`. */
const SUFFIX = /^(?:x\d|ext|exp|cv[vc]|https?:|www\.|e-?mail|fax|tel|phone|mobil)/i;

/** Finds the runs of digits that are long enough to hold a phone or card number. */
export function digitRunsIn(text: string, profile: TextProfile): DigitRuns {
  if (profile.digits < MIN_DIGITS) return NO_RUNS;
  const runs = new DigitRuns(text);
  let runStart = 0;
  let runDigits = 0;
  // A UUID may begin well before its first digit.
  GROUP.lastIndex = Math.max(0, profile.firstDigit - UUID_LENGTH);
  for (let match = GROUP.exec(text); match; match = GROUP.exec(text)) {
    const start = match.index;
    const end = GROUP.lastIndex;
    if (match[1] === undefined || isInsideWord(text, start, end)) continue;

    const separator = runDigits === 0 ? 'none' : separatorOf(text, runs, start, end);
    if (separator === 'none') {
      if (runDigits < MIN_DIGITS) runs.dropFrom(runStart);
      runStart = runs.groupCount;
      runDigits = 0;
    }
    runs.add(start, end, separator);
    runDigits += end - start;
  }
  if (runDigits < MIN_DIGITS) runs.dropFrom(runStart);
  return runs;
}

/** Classifies the text between the last group of `runs` and the digits at `start`. */
function separatorOf(text: string, runs: DigitRuns, start: number, end: number): Separator {
  const previous = runs.groupCount - 1;
  if (start - runs.end(previous) > MAX_SEPARATOR_LENGTH) return 'none';
  const gap = text.slice(runs.end(previous), start);
  if (gap === ' ') return 'loose';
  if (gap === '-' || gap === '.') return 'tight';
  // A tab separates table cells, unless it stands between the four-digit blocks of a card.
  if (gap === '\t') return runs.size(previous) === 4 && end - start === 4 ? 'loose' : 'none';
  // A closing bracket ends the number, unless it closes an area code as in `(415) 555`.
  if (gap.startsWith(')') && !testAt(AREA_CODE, text, runs.end(previous))) return 'none';
  if (TIGHT.test(gap)) return 'tight';
  if (LOOSE.test(gap)) return 'loose';
  return WRAP.test(gap) ? 'wrap' : 'none';
}

/** Digits that touch letters are part of a hash or name, except after a label: `telNo5550134`. */
function isInsideWord(text: string, start: number, end: number): boolean {
  if (isLetterAt(text, end) && !SUFFIX.test(text.slice(end, end + 6))) return true;
  if (!isLetterAt(text, start - 1)) return false;
  const word = /(?<![A-Za-z\d])[A-Za-z]+$/.exec(text.slice(Math.max(0, start - 16), start))?.[0] ?? '';
  // The data on a card's magnetic stripe starts with `%B`.
  if (word === 'B' && text[start - 2] === '%') return false;
  const label = tokensOf(word).findLast((hump) => !LABEL_WORDS.has(hump.toLowerCase())) ?? '';
  const topic = MEANINGS.get(label.toLowerCase())?.topic;
  return topic !== 'PHONE' && topic !== 'CARD';
}
