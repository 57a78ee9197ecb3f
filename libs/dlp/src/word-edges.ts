import type { Span } from './finding.js';
import { matchAt } from './match-at.js';

/** Words in these scripts touch their neighbours, or in Korean their particles. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}`;
/** A regular expression, for the `u` flag, of one character that continues a word. */
export const WORD_CHARACTER = String.raw`(?![${UNSPACED}])[\p{L}\p{M}\p{Nd}]`;
const INSIDE_WORD = new RegExp(`(?<=${WORD_CHARACTER})${WORD_CHARACTER}`, 'uy');
/** Where letters meet digits, as in `sunflower2024`, or a small letter meets a capital. */
const JOINT = /(?<=\p{Nd})\p{L}|(?<=\p{L})\p{Nd}|(?<=\p{Ll})\p{Lu}/uy;

export const isInsideWord = (text: string, index: number) => matchAt(INSIDE_WORD, text, index) !== null;

const isEdge = (text: string, index: number) => !isInsideWord(text, index) || matchAt(JOINT, text, index) !== null;

/**
 * Whether a span reads as a word of its own: `Rossi` does in `Rossi_1`, `Rossi2024`, `annaRossi` and `Rossis`, but not
 * in `Rossini`.
 */
export const standsOut = (text: string, { start, end }: Span) =>
  (isEdge(text, end) || (text[end] === 's' && isEdge(text, end + 1))) && isEdge(text, start);
