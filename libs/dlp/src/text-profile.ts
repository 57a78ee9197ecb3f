import { isLetter, isUpper } from './characters.js';
import { LOGIN_NGRAMS, SECRET_NGRAMS } from './detectors/secret-names.js';
import { ALL_FLAGS, DOCUMENT_PREFIXES, NATIONAL_ID_PREFIXES, WordPrefixFilter } from './id-word-filter.js';

/** Statistics from one cheap pass over a text, which let most detectors skip it. */
export interface TextProfile {
  /** The longest chain of digits with gaps of at most `MAX_DIGIT_GAP` characters. */
  digits: number;
  /** The index of the first digit. */
  firstDigit: number;
  // The bitwise OR of the lengths of all runs of token characters, which is cheaper than their
  // maximum. It reaches a power of two exactly when the longest run does.
  tokenLengths: number;
  /** A digit touches a letter, or follows a capital and a space or hyphen, as in `AB 1234`. */
  mixesLetters: boolean;
  /** The flags from here on are prefilters: false is certain, and true means "maybe". */
  mayHoldIdNumber: boolean;
  /** This flag and the next are also false if `mayHoldIdNumber` is. */
  mayNameDocument: boolean;
  mayNameNationalId: boolean;
  mayNameSecret: boolean;
  mayHoldLogin: boolean;
}

const MAX_DIGIT_GAP = 8;
/** The digits of an id are at most this many characters apart. */
const MAX_CLOSE_GAP = 3;
/** An id has this many digits, or fewer if it has letters too. */
const [MIN_ID_DIGITS, MIN_MIXED_DIGITS] = [6, 4];

/** Holds -1 (all bits set) for a token character and 0 otherwise, to count without branching. */
const IN_TOKEN = Int8Array.from({ length: 128 }, (_, code) => (/[\w.~+/-]/.test(String.fromCharCode(code)) ? -1 : 0));

/** An n-gram packs the low five bits of the last four characters, so it ignores letter case. */
const GRAM_LENGTH = 4;
const nextGram = (gram: number, code: number) => ((gram << 5) | (code & 31)) & 0xfffff;

const NAMES_SECRET = 1;
const HOLDS_LOGIN = 2;
const FLAGS_BY_GRAM = new Map<number, number>();
/** Holds 1 for the last three characters of each known n-gram, which avoids most map look-ups. */
const ENDS_GRAM = new Uint8Array(0x8000);

function register(pieces: string[], flag: number): void {
  for (const piece of pieces) {
    // A piece of under four characters is registered with every possible character before it.
    for (let before = 0; before < 32 ** (GRAM_LENGTH - piece.length); before++) {
      const gram = Array.from(piece, (it) => it.charCodeAt(0)).reduce(nextGram, before);
      FLAGS_BY_GRAM.set(gram, (FLAGS_BY_GRAM.get(gram) ?? 0) | flag);
      ENDS_GRAM[gram & 0x7fff] = 1;
    }
  }
}
register(SECRET_NGRAMS, NAMES_SECRET);
register(LOGIN_NGRAMS, HOLDS_LOGIN);

const [NAMES_DOCUMENT, NAMES_NATIONAL_ID] = [1, 2] as const;
const ID_WORDS = new WordPrefixFilter([
  [NAMES_DOCUMENT, DOCUMENT_PREFIXES],
  [NAMES_NATIONAL_ID, NATIONAL_ID_PREFIXES],
]);

/** Five bits cannot tell Cyrillic and later scripts from English, so they always set the flag. */
const OTHER_SCRIPTS = 0x400;

/** Text is copied here in chunks, since an array is several times faster to read than a string. */
const UNITS = new Uint16Array(4096);
const UNIT_BYTES = Buffer.from(UNITS.buffer);

/** Whether the digit at this index of `UNITS` touches a letter, or follows `B ` or `B-`. */
function isBesideLetter(at: number, count: number): boolean {
  const before = at > 0 ? (UNITS[at - 1] ?? 0) : 0;
  if (isLetter(before) || (at + 1 < count && isLetter(UNITS[at + 1] ?? 0))) return true;
  return at > 1 && (before === 32 || before === 45) && isUpper(UNITS[at - 2] ?? 0);
}

export function profileOf(text: string): TextProfile {
  let digits = 0;
  let digitsNow = 0;
  let closeDigits = 0;
  let closeDigitsNow = 0;
  let firstDigit = 0;
  let lastDigit = 0;
  let tokenLengths = 0;
  let tokenLength = 0;
  let gram = 0;
  let flags = 0;
  // A text of several chunks skips the finer checks, since it would pass nearly all of them.
  const isLong = text.length > UNITS.length;
  let mixesLetters = isLong;
  // These are copied to locals, because V8 would reload module constants for each character.
  const units = UNITS;
  const inToken = IN_TOKEN;
  const endsGram = ENDS_GRAM;
  for (let from = 0; from < text.length; from += UNITS.length) {
    const count = UNIT_BYTES.write(text.slice(from, from + UNITS.length), 'utf16le') / 2;
    for (let at = 0; at < count; at++) {
      const code = units[at] ?? 0;
      gram = nextGram(gram, code);
      if (endsGram[gram & 0x7fff] === 1) flags |= FLAGS_BY_GRAM.get(gram) ?? 0;
      if (code >= OTHER_SCRIPTS) flags |= NAMES_SECRET;
      tokenLength = code < 128 ? (tokenLength + 1) & (inToken[code] ?? 0) : 0;
      tokenLengths |= tokenLength;
      if ((code - 48) >>> 0 > 9) continue;
      const index = from + at;
      if (digits === 0) firstDigit = index;
      digitsNow = index - lastDigit > MAX_DIGIT_GAP + 1 ? 1 : digitsNow + 1;
      if (digitsNow > digits) digits = digitsNow;
      closeDigitsNow = index - lastDigit > MAX_CLOSE_GAP + 1 ? 1 : closeDigitsNow + 1;
      if (closeDigitsNow > closeDigits) closeDigits = closeDigitsNow;
      lastDigit = index;
      mixesLetters ||= isBesideLetter(at, count);
    }
  }
  const mayHoldIdNumber = closeDigits >= (mixesLetters ? MIN_MIXED_DIGITS : MIN_ID_DIGITS);
  const idWords = !mayHoldIdNumber ? 0 : isLong ? ALL_FLAGS : ID_WORDS.flagsIn(UNITS, text.length);
  return {
    digits,
    firstDigit,
    tokenLengths,
    mixesLetters,
    mayHoldIdNumber,
    mayNameDocument: (idWords & NAMES_DOCUMENT) > 0,
    mayNameNationalId: (idWords & NAMES_NATIONAL_ID) > 0,
    mayNameSecret: (flags & NAMES_SECRET) > 0,
    mayHoldLogin: (flags & HOLDS_LOGIN) > 0,
  };
}
