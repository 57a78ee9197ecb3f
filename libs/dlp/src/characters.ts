import type { Span } from './finding.js';
import { testAt } from './regex.js';

// Classifies characters and finds word boundaries.

/** These four test only ASCII, and are false for the `NaN` of `charCodeAt` outside a text. */
export const isDigit = (code: number) => code >= 48 && code <= 57;
export const isUpper = (code: number) => code >= 65 && code <= 90;
export const isLower = (code: number) => code >= 97 && code <= 122;
export const isLetter = (code: number) => isLower(code | 32);

/** Maps a letter to lower case without accents (`É` to `e`), and anything else to 0. */
export function plainLetterOf(code: number): number {
  const character = String.fromCharCode(code);
  return /\p{L}/u.test(character) ? character.toUpperCase().toLowerCase().normalize('NFD').charCodeAt(0) : 0;
}

/** These scripts put no space between words, or in Korean before a particle. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}`;
/** A regular expression, for the `u` flag, of one character that continues a word. */
export const WORD_CHARACTER = String.raw`(?![${UNSPACED}])[\p{L}\p{M}\p{Nd}]`;
const INSIDE_WORD = new RegExp(`(?<=${WORD_CHARACTER})${WORD_CHARACTER}`, 'uy');
/** A word also ends where letters meet digits (`sunflower2024`) or case changes (`annaRossi`). */
const INNER_EDGE = /(?<=\p{Nd})\p{L}|(?<=\p{L})\p{Nd}|(?<=\p{Ll})\p{Lu}/uy;

export const isInsideWord = (text: string, index: number) => testAt(INSIDE_WORD, text, index);

const isEdge = (text: string, index: number) => !isInsideWord(text, index) || testAt(INNER_EDGE, text, index);

/** `Rossi` is a whole word in `Rossi2024`, `annaRossi` and `Rossis`, but not in `Rossini`. */
export const isWholeWord = (text: string, { start, end }: Span) =>
  (isEdge(text, end) || (text[end] === 's' && isEdge(text, end + 1))) && isEdge(text, start);
