import { isLetter, isUpper } from './characters.js';
import { LOGIN_MARKS, SECRET_MARKS } from './detectors/secret-words.js';
import { DOCUMENT_MARKS, NATIONAL_ID_MARKS } from './marks.js';
import { ALL_SIGNS, WordStarts } from './word-starts.js';

/** What one cheap pass learns of a text, so that most detectors need not read it at all. */
export interface Census {
  /** The most digits that follow each other with at most `MAX_DIGIT_GAP` other characters between any two. */
  digits: number;
  /** Where the first digit stands. */
  firstDigit: number;
  /**
   * The lengths of all stretches of the characters that tokens are made of, joined by `|`, which takes no branch.
   * It reaches a power of two only if the longest stretch does.
   */
  stretch: number;
  /** A digit touches a letter, or follows a capital and a space or hyphen, as in `AB 1234`. */
  hasSeries: boolean;
  /** False is certain for the rest, and true only likely. */
  mayHoldIdNumber: boolean;
  /** These two are false as well if the text has no number to be named. */
  mayNameDocument: boolean;
  mayNameNationalId: boolean;
  mayNameSecret: boolean;
  mayHoldLogin: boolean;
}

const MAX_DIGIT_GAP = 8;
/** The digits of an id stand closer together than that. */
const MAX_CLOSE_GAP = 3;
/** An id has this many digits, or fewer if it has letters too. */
const [MIN_ID_DIGITS, MIN_SERIES_DIGITS] = [6, 4];

/** All ones for a token's character and zero for any other, so that counting them takes no branch. */
const IN_TOKEN = Int8Array.from({ length: 128 }, (_, code) => (/[\w.~+/-]/.test(String.fromCharCode(code)) ? -1 : 0));

/** A gram is the low five bits of each of the last four characters. They are the same in either letter case. */
const GRAM_LENGTH = 4;
const nextGram = (gram: number, code: number) => ((gram << 5) | (code & 31)) & 0xfffff;

const NAMES_SECRET = 1;
const HOLDS_LOGIN = 2;
const SIGNS_BY_GRAM = new Map<number, number>();
/** By a gram's last three characters: 1 if a mark ends so. This spares nearly every look-up in the map. */
const ENDS_MARK = new Uint8Array(0x8000);

function enter(marks: string[], sign: number): void {
  for (const mark of marks) {
    // A shorter mark can follow anything.
    for (let before = 0; before < 32 ** (GRAM_LENGTH - mark.length); before++) {
      const gram = Array.from(mark, (it) => it.charCodeAt(0)).reduce(nextGram, before);
      SIGNS_BY_GRAM.set(gram, (SIGNS_BY_GRAM.get(gram) ?? 0) | sign);
      ENDS_MARK[gram & 0x7fff] = 1;
    }
  }
}
enter(SECRET_MARKS, NAMES_SECRET);
enter(LOGIN_MARKS, HOLDS_LOGIN);

const [NAMES_DOCUMENT, NAMES_NATIONAL_ID] = [1, 2] as const;
const ID_WORDS = new WordStarts([
  [NAMES_DOCUMENT, DOCUMENT_MARKS],
  [NAMES_NATIONAL_ID, NATIONAL_ID_MARKS],
]);

/** From Cyrillic on, a letter is a sign by itself: five bits would confuse these scripts with common English. */
const OTHER_SCRIPTS = 0x400;

/** A text is copied here in pieces. Reading a string by its characters costs several times more. */
const UNITS = new Uint16Array(4096);
const UNIT_BYTES = Buffer.from(UNITS.buffer);

/** Whether the digit at an index of the copy belongs to a series. */
function isInSeries(at: number, count: number): boolean {
  const before = at > 0 ? (UNITS[at - 1] ?? 0) : 0;
  if (isLetter(before) || (at + 1 < count && isLetter(UNITS[at + 1] ?? 0))) return true;
  return at > 1 && (before === 32 || before === 45) && isUpper(UNITS[at - 2] ?? 0);
}

export function censusOf(text: string): Census {
  let digits = 0;
  let digitsNow = 0;
  let closeDigits = 0;
  let closeDigitsNow = 0;
  let firstDigit = 0;
  let lastDigit = 0;
  let stretch = 0;
  let stretchNow = 0;
  let gram = 0;
  let signs = 0;
  // What looks across characters is spared for a text of several pieces, which has nearly every sign anyway.
  const isLong = text.length > UNITS.length;
  let hasSeries = isLong;
  // V8 would load a module's constants anew for each character.
  const units = UNITS;
  const inToken = IN_TOKEN;
  const endsMark = ENDS_MARK;
  for (let from = 0; from < text.length; from += UNITS.length) {
    const count = UNIT_BYTES.write(text.slice(from, from + UNITS.length), 'utf16le') / 2;
    for (let at = 0; at < count; at++) {
      const code = units[at] ?? 0;
      gram = nextGram(gram, code);
      if (endsMark[gram & 0x7fff] === 1) signs |= SIGNS_BY_GRAM.get(gram) ?? 0;
      if (code >= OTHER_SCRIPTS) signs |= NAMES_SECRET;
      stretchNow = code < 128 ? (stretchNow + 1) & (inToken[code] ?? 0) : 0;
      stretch |= stretchNow;
      if ((code - 48) >>> 0 > 9) continue;
      const index = from + at;
      if (digits === 0) firstDigit = index;
      digitsNow = index - lastDigit > MAX_DIGIT_GAP + 1 ? 1 : digitsNow + 1;
      if (digitsNow > digits) digits = digitsNow;
      closeDigitsNow = index - lastDigit > MAX_CLOSE_GAP + 1 ? 1 : closeDigitsNow + 1;
      if (closeDigitsNow > closeDigits) closeDigits = closeDigitsNow;
      lastDigit = index;
      hasSeries ||= isInSeries(at, count);
    }
  }
  const mayHoldIdNumber = closeDigits >= (hasSeries ? MIN_SERIES_DIGITS : MIN_ID_DIGITS);
  const idWords = !mayHoldIdNumber ? 0 : isLong ? ALL_SIGNS : ID_WORDS.signsIn(UNITS, text.length);
  return {
    digits,
    firstDigit,
    stretch,
    hasSeries,
    mayHoldIdNumber,
    mayNameDocument: (idWords & NAMES_DOCUMENT) > 0,
    mayNameNationalId: (idWords & NAMES_NATIONAL_ID) > 0,
    mayNameSecret: (signs & NAMES_SECRET) > 0,
    mayHoldLogin: (signs & HOLDS_LOGIN) > 0,
  };
}
