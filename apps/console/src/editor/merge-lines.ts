import { diffArrays } from 'diff';

/** Diffing takes quadratic time, so a text with more changed lines counts as fully rewritten. */
const MAX_CHANGED_LINES = 1000;

/** Replaces the lines of the base from index `from` up to `to` (exclusive) with `lines`. */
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
    const adjacent = edits.at(-1)?.to === from ? edits.pop() : undefined;
    edits.push({ from: adjacent?.from ?? from, to: at, lines: [...(adjacent?.lines ?? []), ...(added ? value : [])] });
  }
  return edits;
}

const overlap = (a: Edit, b: Edit) => (a.from < b.to && b.from < a.to) || (a.from === b.from && a.to === b.to);

/**
 * A three-way merge by lines, in which `mine` wins a conflict. Unlike diff3, it also merges edits
 * of neighbouring lines, because one line of a prompt is often a whole paragraph.
 */
export function mergeLines(base: string, mine: string, theirs: string): { text: string; hasConflict: boolean } {
  const lines = base.split('\n');
  const own = editsOf(lines, mine.split('\n'));
  const alreadyMade = new Set(own.map((edit) => JSON.stringify(edit)));
  const others = editsOf(lines, theirs.split('\n')).filter((edit) => !alreadyMade.has(JSON.stringify(edit)));
  const compatible = others.filter((other) => !own.some((edit) => overlap(edit, other)));
  const edits = [...own, ...compatible].sort((a, b) => a.from - b.from || a.to - b.to);
  const merged = edits.flatMap((edit, index) => [...lines.slice(edits[index - 1]?.to, edit.from), ...edit.lines]);
  return {
    text: [...merged, ...lines.slice(edits.at(-1)?.to)].join('\n'),
    hasConflict: compatible.length < others.length,
  };
}
