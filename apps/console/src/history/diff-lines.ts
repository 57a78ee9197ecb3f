import { diffWordsWithSpace, parsePatch } from 'diff';

/** Beyond this many changed words, a line is marked whole. */
const MAX_CHANGED_WORDS = 40;

export interface DiffLine {
  sign: string;
  /** In the older text for a removed line, and otherwise in the newer. */
  number: number;
  pieces: { text: string; isChanged: boolean }[];
}

/** The hunks of a unified diff. Where lines were replaced one for one, the words that differ are picked out. */
export function hunksOf(patch: string): DiffLine[][] {
  return (parsePatch(patch)[0]?.hunks ?? []).map(({ lines, oldStart, newStart }) => {
    const shown = lines
      .filter((line) => !line.startsWith('\\'))
      .map((line): DiffLine => {
        const sign = line.charAt(0);
        const number = sign === '-' ? oldStart : newStart;
        if (sign !== '+') oldStart++;
        if (sign !== '-') newStart++;
        return { sign, number, pieces: [{ text: line.slice(1), isChanged: false }] };
      });
    for (const { 1: removed = '', 2: added = '', index } of shown
      .map(({ sign }) => sign)
      .join('')
      .matchAll(/(-+)(\+*)/g)) {
      for (let i = index; i < index + Math.min(removed.length, added.length); i++)
        markWords(shown[i], shown[i + removed.length]);
    }
    return shown;
  });
}

function markWords(before: DiffLine | undefined, after: DiffLine | undefined): void {
  if (!before?.pieces[0] || !after?.pieces[0]) return;
  const words = diffWordsWithSpace(before.pieces[0].text, after.pieces[0].text, { maxEditLength: MAX_CHANGED_WORDS });
  if (words === undefined) return;
  before.pieces = words
    .filter(({ added }) => !added)
    .map(({ value, removed }) => ({ text: value, isChanged: removed }));
  after.pieces = words.filter(({ removed }) => !removed).map(({ value, added }) => ({ text: value, isChanged: added }));
}
