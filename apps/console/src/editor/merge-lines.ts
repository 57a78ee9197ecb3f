import { diffArrays } from 'diff';

/** The search for the shortest diff is quadratic in its length. Past this, the whole text counts as rewritten. */
const MAX_CHANGED_LINES = 1000;

/** Puts `lines` in place of the base's lines `from` up to `to`. */
interface Edit {
  from: number;
  to: number;
  lines: string[];
}

function editsOf(base: string[], lines: string[]): Edit[] {
  const parts = diffArrays(base, lines, { maxEditLength: MAX_CHANGED_LINES });
  if (parts === undefined) return [{ from: 0, to: base.length, lines }];
  const edits: Edit[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    const from = at;
    if (!added) at += value.length;
    if (!added && !removed) continue;
    const begun = edits.at(-1)?.to === from ? edits.pop() : undefined;
    edits.push({ from: begun?.from ?? from, to: at, lines: [...(begun?.lines ?? []), ...(added ? value : [])] });
  }
  return edits;
}

const collide = (a: Edit, b: Edit) => (a.from < b.to && b.from < a.to) || (a.from === b.from && a.to === b.to);

/** Both edits of a text. Where they changed the same passage in different ways, mine stays and `hasClash` is set. */
export function mergeLines(base: string, mine: string, theirs: string): { text: string; hasClash: boolean } {
  const lines = base.split('\n');
  const own = editsOf(lines, mine.split('\n'));
  const alreadyMade = new Set(own.map((edit) => JSON.stringify(edit)));
  const others = editsOf(lines, theirs.split('\n')).filter((edit) => !alreadyMade.has(JSON.stringify(edit)));
  const fitting = others.filter((other) => !own.some((edit) => collide(edit, other)));
  const edits = [...own, ...fitting].sort((a, b) => a.from - b.from || a.to - b.to);
  const merged = edits.flatMap((edit, index) => [...lines.slice(edits[index - 1]?.to, edit.from), ...edit.lines]);
  return { text: [...merged, ...lines.slice(edits.at(-1)?.to)].join('\n'), hasClash: fitting.length < others.length };
}
