import type { Span } from './finding.js';

/** Words in these scripts touch their neighbours, or in Korean their particles. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}`;
const PART = String.raw`(?![${UNSPACED}])[\p{L}\p{M}\p{Nd}]`;
const INSIDE_WORD = new RegExp(`(?<=${PART})${PART}`, 'uy');

export function isInsideWord(text: string, index: number): boolean {
  INSIDE_WORD.lastIndex = index;
  return INSIDE_WORD.test(text);
}

/** Whether a span cuts no word at either end. An underscore parts words. */
export const isWholeWord = (text: string, { start, end }: Span) =>
  !isInsideWord(text, end) && !isInsideWord(text, start);
