import { LOGIN_MARKS, SECRET_MARKS } from './detectors/secret-words.js';
import { DOCUMENT_MARKS } from './marks.js';

/** What one cheap pass learns of a text, so that most detectors need not read it at all. */
export interface Census {
  /** The most digits that follow each other with at most `MAX_DIGIT_GAP` other characters between any two. */
  digits: number;
  /** The same, with at most `MAX_CLOSE_GAP` between any two, as in the number of a document. */
  closeDigits: number;
  /** Where the first digit stands. */
  firstDigit: number;
  /** The longest stretch of the characters that tokens are made of. */
  stretch: number;
  /** False is certain for these three, and true only likely. */
  mayNameSecret: boolean;
  mayNameDocument: boolean;
  mayHoldLogin: boolean;
}

const MAX_DIGIT_GAP = 8;
const MAX_CLOSE_GAP = 3;

/** All ones for a token's character and zero for any other, so that counting them takes no branch. */
const IN_TOKEN = Int8Array.from({ length: 128 }, (_, code) => (/[\w.~+/-]/.test(String.fromCharCode(code)) ? -1 : 0));

/** The low five bits of the last three characters. They are the same in either letter case. */
const nextTrigram = (trigram: number, code: number) => ((trigram << 5) | (code & 31)) & 0x7fff;

const NAMES_SECRET = 1;
const NAMES_DOCUMENT = 2;
const HOLDS_LOGIN = 4;
const SIGNS_BY_TRIGRAM = new Uint8Array(0x8000);

function enter(marks: string[], sign: number): void {
  for (const mark of marks) {
    // A mark of two characters can follow anything.
    for (let before = 0; before < 32; before++) {
      const trigram = Array.from(mark, (it) => it.charCodeAt(0)).reduce(nextTrigram, before);
      SIGNS_BY_TRIGRAM[trigram] = (SIGNS_BY_TRIGRAM[trigram] ?? 0) | sign;
    }
  }
}
enter(SECRET_MARKS, NAMES_SECRET);
enter(DOCUMENT_MARKS, NAMES_DOCUMENT);
enter(LOGIN_MARKS, HOLDS_LOGIN);

/** From Cyrillic on, a letter is a sign by itself: five bits would confuse these scripts with common English. */
const OTHER_SCRIPTS = 0x400;

/** A text is copied here in pieces. Reading a string by its characters costs several times more. */
const UNITS = new Uint16Array(4096);
const UNIT_BYTES = Buffer.from(UNITS.buffer);

export function censusOf(text: string): Census {
  let digits = 0;
  let digitsNow = 0;
  let closeDigits = 0;
  let closeDigitsNow = 0;
  let firstDigit = 0;
  let lastDigit = 0;
  let stretch = 0;
  let stretchNow = 0;
  let trigram = 0;
  let signs = 0;
  for (let from = 0; from < text.length; from += UNITS.length) {
    const count = UNIT_BYTES.write(text.slice(from, from + UNITS.length), 'utf16le') / 2;
    for (let at = 0; at < count; at++) {
      const code = UNITS[at] ?? 0;
      trigram = nextTrigram(trigram, code);
      signs |= SIGNS_BY_TRIGRAM[trigram] ?? 0;
      if (code >= OTHER_SCRIPTS) signs |= NAMES_SECRET | NAMES_DOCUMENT;
      stretchNow = code < 128 ? (stretchNow + 1) & (IN_TOKEN[code] ?? 0) : 0;
      if (stretchNow > stretch) stretch = stretchNow;
      if ((code - 48) >>> 0 > 9) continue;
      const index = from + at;
      if (digits === 0) firstDigit = index;
      digitsNow = index - lastDigit > MAX_DIGIT_GAP + 1 ? 1 : digitsNow + 1;
      if (digitsNow > digits) digits = digitsNow;
      closeDigitsNow = index - lastDigit > MAX_CLOSE_GAP + 1 ? 1 : closeDigitsNow + 1;
      if (closeDigitsNow > closeDigits) closeDigits = closeDigitsNow;
      lastDigit = index;
    }
  }
  return {
    digits,
    closeDigits,
    firstDigit,
    stretch,
    mayNameSecret: (signs & NAMES_SECRET) > 0,
    mayNameDocument: (signs & NAMES_DOCUMENT) > 0,
    mayHoldLogin: (signs & HOLDS_LOGIN) > 0,
  };
}
