import { diffWordsWithSpace, parsePatch } from 'diff';
import { withVisibleControls } from '../ui/text.js';

const KINDS: Partial<Record<string, string>> = { '+': 'added', '-': 'removed' };

/** The lines of a unified diff. */
export function Hunks({ patch }: { patch: string }) {
  return hunksOf(patch).map((lines, hunk) => (
    <div key={hunk} className="hunk mono">
      {lines.map(({ sign, number, pieces }, line) => (
        <div key={line} className={KINDS[sign]}>
          <span aria-hidden="true">{number}</span>
          <span>{sign}</span>
          <span>{pieces.map(({ text, isChanged }, piece) => (isChanged ? <b key={piece}>{text}</b> : text))}</span>
        </div>
      ))}
    </div>
  ));
}

/** A line with more changed words than this is highlighted as a whole. */
const MAX_CHANGED_WORDS = 40;

interface DiffLine {
  sign: string;
  /** The line number: in the old text for a removed line, and otherwise in the new text. */
  number: number;
  pieces: { text: string; isChanged: boolean }[];
}

/** Parses a unified diff into hunks, and marks the changed words in each replaced line. */
function hunksOf(patch: string): DiffLine[][] {
  return (parsePatch(patch)[0]?.hunks ?? []).map(({ lines, oldStart, newStart }) => {
    const shown = lines
      .filter((line) => !line.startsWith('\\'))
      .map((line): DiffLine => {
        const sign = line.charAt(0);
        const number = sign === '-' ? oldStart : newStart;
        if (sign !== '+') oldStart++;
        if (sign !== '-') newStart++;
        const text = withVisibleControls(line.slice(1).replace(/\r$/, ''));
        return { sign, number, pieces: [{ text, isChanged: false }] };
      });
    const signs = shown.map(({ sign }) => sign).join('');
    for (const { 1: removed = '', 2: added = '', index } of signs.matchAll(/(-+)(\+*)/g)) {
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
