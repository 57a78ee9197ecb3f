import type { Span } from '../finding.js';
import { matchAt } from '../match-at.js';
import { MAX_STRETCH, NameIndex, type NameMatch } from '../name-index.js';
import { hasSizeOfId, MIN_LENGTH, type NumberForm, numbersNamedBy, staysOnSubject } from './named-numbers.js';
import { type Check, NATIONAL_ID_KINDS } from './national-id-kinds.js';

const NAMES = new NameIndex(
  NATIONAL_ID_KINDS.flatMap(({ names, check }) => names.map((name): [string, Check] => [name, check])),
);

const WITH_DIGIT = String.raw`[A-Za-zÑ&]{0,6}\d[A-Za-z\d]{0,19}`;
/** A series or a check letter: `AB 12 34 56 C`, `12.345.678-k`. */
const LETTERS = String.raw`(?:[A-ZÑ&]{1,6}|[a-z](?<=-.))`;
const JOINT = String.raw`(?:[-./+]| - | {1,2}|-\r?\n)`;
/** Hong Kong writes the check digit in brackets. */
const BRACKETED = String.raw` ?\([\dA]\)`;
const CANDIDATE = new RegExp(
  String.raw`(?<![A-Za-z\d])(?:${LETTERS}[- ]){0,2}${WITH_DIGIT}(?:${JOINT}(?:${WITH_DIGIT}|${LETTERS})(?![A-Za-zÀ-ž\d]))` +
    String.raw`{0,9}(?:${BRACKETED})?(?![A-Za-z\d])`,
  'g',
);
const SEPARATORS = /[^A-Za-zÑ&\d]/g;

const DATE = String.raw`(?:19|20)\d\d([-./])\d\d?\1\d\d?|\d\d?([-./])\d\d?\2(?:19|20)\d\d`;
/** A date, a range of years, a decimal, an IP address, or a blank such as `000-000-000`. */
const OTHER_NUMBER = new RegExp(
  String.raw`^(?:(?:${DATE})(?: \d\d?)?|(?:19|20)\d\d[-/](?:19|20)\d\d|\d+\.\d+|(?:(?:1?\d?\d|2[0-5]\d)(?:\.|$)){4}|[0\W]+)$`,
);

/** An abbreviation of up to this many letters may be a word of some language: SIN, NIE, PAN. */
const MAX_SHORT = 3;
/** A name of this many letters leaves no doubt, so a number with a wrong check digit is masked too. */
const MIN_CLEAR = 5;
/** These stand before other numbers all the time, as do all abbreviations of two letters. */
const EVERYDAY_WORD = /^(?:..|run|pin|bis|nid|pps|rfc|mst|fin|dpi|spi|nas|pnr|epic)s?$/i;
/** After such a word, a shorter number is a build or a ticket: `CI 482113`. */
const MIN_BARE_DIGITS = 8;
const LABEL_WORD = 'n[or]?|n[º°]|n[uú]m(?:ber|ero|éro|mer|er)?|card|is|was|es|est|ist|é|è|er|är|on|je|jest|to|lautet';
/** `: `, `": "`, ` number is `. A bracket right after a word opens a call, as in `sin(x)`. */
const ONLY_A_LABEL = new RegExp(String.raw`^(?!\()(?:[\s"'*.:=#>|_(),-]|${LABEL_WORD}|[^\0-\u024f]){0,16}$`, 'i');

const END_OF_KEY = /\\?["'] ?:/y;

interface Naming {
  checks: Check[];
  acceptsMistyped: boolean;
  /** The fewest digits of a number that has neither letters nor separators. */
  minBareDigits: number;
}

function isId(written: string, { checks, acceptsMistyped, minBareDigits }: Naming): boolean {
  const compact = written.replace(SEPARATORS, '').toUpperCase();
  if (!hasSizeOfId(compact) || OTHER_NUMBER.test(written)) return false;
  if (written.length < minBareDigits && /^\d+$/.test(written)) return false;
  const isAccepted = (verdict: string) => verdict === 'valid' || (acceptsMistyped && verdict === 'mistyped');
  if (checks.some((check) => isAccepted(check(compact)))) return true;
  // In Sweden and Finland, a sign follows the date of birth. It is part of the id, though people leave it out.
  const signed = `${compact.slice(0, -4)}${written.at(-5) === '+' ? '+' : '-'}${compact.slice(-4)}`;
  return /^(?:\d\d){3,4}[-+]\d{3}/.test(signed) && checks.some((check) => isAccepted(check(signed)));
}

/** The longest id in a candidate, which may have a label such as `NO` before it and other numbers after a space. */
function idIn(written: string, naming: Naming): Span | undefined {
  if (written.length < MIN_LENGTH) return undefined;
  const starts = [0];
  const ends = [written.length];
  const firstDigit = written.search(/\d/);
  for (const { 0: gap, index } of written.matchAll(/ - | +|[-/]/g)) {
    if (index < firstDigit) starts.push(index + gap.length);
    else if (gap !== '-') ends.splice(1, 0, index);
  }
  for (const start of starts) {
    const end = ends.find((it) => isId(written.slice(start, it), naming));
    if (end !== undefined) return { start, end };
  }
  return undefined;
}

/** The less a name says by itself, the closer its number must be, and the more it must look the part. */
function formFor(name: string, { values: checks, letters }: NameMatch<Check>, isKey: boolean): NumberForm {
  const isCapitals = /^\P{Ll}+s?$/u.test(name);
  const isEveryday = EVERYDAY_WORD.test(name);
  // A column of `rc` or `ci` numbers is seldom anything else, but every job has a `run`.
  const isMereWord = isEveryday && !isCapitals && (!isKey || /^run/i.test(name));
  const minBareDigits = isMereWord ? Infinity : isEveryday ? MIN_BARE_DIGITS : MIN_LENGTH;
  const naming = { checks, acceptsMistyped: letters >= MIN_CLEAR, minBareDigits };
  const needsLabel = isEveryday || (letters <= MAX_SHORT && !isCapitals && !isKey);
  return {
    candidate: CANDIDATE,
    numberIn: (written) => idIn(written, naming),
    keepsTheTie(gap) {
      if (gap === '') return !isEveryday;
      // A name that is repeated takes over, so that no number is checked for each of its mentions.
      return ONLY_A_LABEL.test(gap) || (!needsLabel && !gap.includes(name) && staysOnSubject(gap));
    },
  };
}

export const namesNationalId = (key: string) => NAMES.find(key, 0, Math.min(key.length, MAX_STRETCH)).length > 0;

/** Every id has six digits in a row, but for separators, or a letter among its digits. */
const MAY_BE_ID =
  /\d(?:(?:[-./+ \r\n]{0,3}\d){5}|[A-Za-z](?<=[A-Za-z\d]{4})|[A-Za-z]{1,6}\d|\d\d\d(?<=[A-Za-z]\d{4}))/g;
/** How far before such a place its name can start, and how far after it. */
const [NAME_BEFORE, NAME_AFTER] = [160, 64];

/** The names that stand near a number. A short text is searched whole, which is quicker than finding its numbers. */
function namesNearNumbers(text: string): NameMatch<Check>[] {
  if (text.length <= NAME_BEFORE) return NAMES.find(text, 0, text.length);
  const names: NameMatch<Check>[] = [];
  for (let readTo = 0; readTo < text.length;) {
    // A number in the last part of what was read may have its name beyond that.
    const number = matchAt(MAY_BE_ID, text, Math.max(0, readTo - NAME_AFTER));
    if (!number) break;
    const from = Math.max(readTo, number.index - NAME_BEFORE);
    readTo = Math.min(text.length, number.index + 2 * NAME_AFTER);
    names.push(...NAMES.find(text, from, readTo));
  }
  return names;
}

/** The ids that a word names and whose check digits are right. The text may open with a key of `keyLength`. */
export function nationalIdsIn(text: string, keyLength: number): Span[] {
  return namesNearNumbers(text).flatMap((name) => {
    const isKey = name.end <= keyLength || matchAt(END_OF_KEY, text, name.end) !== null;
    return numbersNamedBy(text, name, formFor(text.slice(name.start, name.end), name, isKey));
  });
}
