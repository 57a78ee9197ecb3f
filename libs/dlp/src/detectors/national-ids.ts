import type { Span } from '../finding.js';
import { MAX_WINDOW, NameIndex, type NameMatch } from '../name-index.js';
import { matchAt, raw, testAt } from '../regex.js';
import { hasSizeOfId, MIN_LENGTH, type NumberFormat, numbersNamedBy, staysOnTopic } from './named-numbers.js';
import { type Check, NATIONAL_ID_KINDS } from './national-id-kinds.js';

const NAMES = new NameIndex(
  NATIONAL_ID_KINDS.flatMap(({ names, check }) => names.map((name): [string, Check] => [name, check])),
);

const WITH_DIGIT = raw`[A-Za-zÑ&]{0,6}\d[A-Za-z\d]{0,19}`;
/** Matches the letters in an id, as in `AB 12 34 56 C` and `12.345.678-k`. */
const LETTERS = raw`(?:[A-ZÑ&]{1,6}|[a-z](?<=-.))`;
const GAP = raw`(?:[-./+]| - | {1,2}|-\r?\n)`;
/** Hong Kong writes the check digit in brackets. */
const BRACKETED = raw` ?\([\dA]\)`;
const CANDIDATE = new RegExp(
  raw`(?<![A-Za-z\d])(?:${LETTERS}[- ]){0,2}${WITH_DIGIT}(?:${GAP}(?:${WITH_DIGIT}|${LETTERS})(?![A-Za-zÀ-ž\d]))` +
    raw`{0,9}(?:${BRACKETED})?(?![A-Za-z\d])`,
  'g',
);
const SEPARATORS = /[^A-Za-zÑ&\d]/g;

const DATE = raw`(?:19|20)\d\d([-./])\d\d?\1\d\d?|\d\d?([-./])\d\d?\2(?:19|20)\d\d`;
/** Rules out dates, ranges of years, decimals, IP addresses and blanks such as `000-000-000`. */
const OTHER_NUMBER = new RegExp(
  raw`^(?:(?:${DATE})(?: \d\d?)?|(?:19|20)\d\d[-/](?:19|20)\d\d|\d+\.\d+|(?:(?:1?\d?\d|2[0-5]\d)(?:\.|$)){4}|[0\W]+)$`,
);

/** An abbreviation this short may be an ordinary word, as SIN, NIE and PAN are. */
const MAX_SHORT = 3;
/** A name this long is unambiguous, so even a number with a wrong check digit is masked. */
const MIN_CLEAR = 5;
/** These names, and all of two letters, often stand before other numbers, as in `RFC 7231`. */
const EVERYDAY_WORD = /^(?:..|run|pin|bis|nid|pps|rfc|mst|fin|dpi|spi|nas|pnr|epic)s?$/i;
/** After an everyday word, a shorter number is a build or a ticket, as in `CI 482113`. */
const MIN_BARE_DIGITS = 8;
const LABEL_WORD = 'n[or]?|n[º°]|n[uú]m(?:ber|ero|éro|mer|er)?|card|is|was|es|est|ist|é|è|er|är|on|je|jest|to|lautet';
/** Matches label filler such as `: ` or ` number is `, but not the bracket of `sin(x)`. */
const ONLY_A_LABEL = new RegExp(raw`^(?!\()(?:[\s"'*.:=#>|_(),-]|${LABEL_WORD}|[^\0-\u024f]){0,16}$`, 'i');

const END_OF_KEY = /\\?["'] ?:/y;

interface IdRules {
  checks: Check[];
  acceptsMistyped: boolean;
  /** The fewest digits of a number that has neither letters nor separators. */
  minBareDigits: number;
}

function isId(written: string, { checks, acceptsMistyped, minBareDigits }: IdRules): boolean {
  const compact = written.replace(SEPARATORS, '').toUpperCase();
  if (!hasSizeOfId(compact) || OTHER_NUMBER.test(written)) return false;
  if (written.length < minBareDigits && /^\d+$/.test(written)) return false;
  const isAccepted = (verdict: string) => verdict === 'valid' || (acceptsMistyped && verdict === 'mistyped');
  if (checks.some((check) => isAccepted(check(compact)))) return true;
  // Swedish and Finnish ids need a `-` or `+` after the birth date, which people often omit.
  const signed = `${compact.slice(0, -4)}${written.at(-5) === '+' ? '+' : '-'}${compact.slice(-4)}`;
  return /^(?:\d\d){3,4}[-+]\d{3}/.test(signed) && checks.some((check) => isAccepted(check(signed)));
}

/** Finds the longest id in a candidate, skipping a label such as `NO` and trailing numbers. */
function idIn(written: string, rules: IdRules): Span | undefined {
  if (written.length < MIN_LENGTH) return undefined;
  const starts = [0];
  const ends = [written.length];
  const firstDigit = written.search(/\d/);
  for (const { 0: gap, index } of written.matchAll(/ - | +|[-/]/g)) {
    if (index < firstDigit) starts.push(index + gap.length);
    else if (gap !== '-') ends.splice(1, 0, index);
  }
  for (const start of starts) {
    const end = ends.find((it) => isId(written.slice(start, it), rules));
    if (end !== undefined) return { start, end };
  }
  return undefined;
}

/** Sets the rules for one name. An ambiguous name needs a closer and more distinctive number. */
function formatFor(name: string, { values: checks, letters }: NameMatch<Check>, isKey: boolean): NumberFormat {
  const isCapitals = /^\P{Ll}+s?$/u.test(name);
  const isEveryday = EVERYDAY_WORD.test(name);
  // As a key, `rc` or `ci` seldom means anything but an id. `run` usually means a job's run.
  const isMereWord = isEveryday && !isCapitals && (!isKey || /^run/i.test(name));
  const minBareDigits = isMereWord ? Infinity : isEveryday ? MIN_BARE_DIGITS : MIN_LENGTH;
  const rules = { checks, acceptsMistyped: letters >= MIN_CLEAR, minBareDigits };
  const needsLabel = isEveryday || (letters <= MAX_SHORT && !isCapitals && !isKey);
  return {
    candidate: CANDIDATE,
    numberIn: (written) => idIn(written, rules),
    allowsGap(gap) {
      if (gap === '') return !isEveryday;
      // If the name is repeated, only its last mention counts, so each number is checked once.
      return ONLY_A_LABEL.test(gap) || (!needsLabel && !gap.includes(name) && staysOnTopic(gap));
    },
  };
}

export const namesNationalId = (key: string) => NAMES.find(key, 0, Math.min(key.length, MAX_WINDOW)).length > 0;

/** Every id has six digits in a row, apart from separators, or a letter among its digits. */
const MAY_BE_ID =
  /\d(?:(?:[-./+ \r\n]{0,3}\d){5}|[A-Za-z](?<=[A-Za-z\d]{4})|[A-Za-z]{1,6}\d|\d\d\d(?<=[A-Za-z]\d{4}))/g;
/** A name is looked for this many characters before and after a possible id. */
const [NAME_BEFORE, NAME_AFTER] = [160, 64];

/** Finds the names of ids near numbers. A short text is quicker to search whole. */
function namesNearNumbers(text: string): NameMatch<Check>[] {
  if (text.length <= NAME_BEFORE) return NAMES.find(text, 0, text.length);
  const names: NameMatch<Check>[] = [];
  for (let readTo = 0; readTo < text.length;) {
    // The search backs up, since a number near the end of the last window may have a later name.
    const number = matchAt(MAY_BE_ID, text, Math.max(0, readTo - NAME_AFTER));
    if (!number) break;
    const from = Math.max(readTo, number.index - NAME_BEFORE);
    readTo = Math.min(text.length, number.index + 2 * NAME_AFTER);
    names.push(...NAMES.find(text, from, readTo));
  }
  return names;
}

/** Finds valid national ids that a word names. The first `keyLength` characters are a key. */
export function nationalIdsIn(text: string, keyLength: number): Span[] {
  return namesNearNumbers(text).flatMap((name) => {
    const isKey = name.end <= keyLength || testAt(END_OF_KEY, text, name.end);
    return numbersNamedBy(text, name, formatFor(text.slice(name.start, name.end), name, isKey));
  });
}
