import { diffArrays } from 'diff';

/** One thing in three states: as both people found it, and as each of them left it. */
export interface Sides<T> {
  base: T;
  mine: T;
  theirs: T;
}

/** A run of lines, as each side has it. */
export type Passage = Sides<string[]>;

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

/** Edits of neighbouring lines do not overlap, but two insertions at one place do. */
const overlap = (a: Omit<Edit, 'lines'>, b: Edit) =>
  (a.from < b.to && b.from < a.to) || (a.from === b.from && a.to === b.to);

/**
 * Cuts a text into passages that can be merged one by one. Unlike diff3, it keeps edits of
 * neighbouring lines apart, because one line of a prompt is often a whole paragraph. With
 * another `separator`, the pieces between its matches take the place of lines.
 */
export function passagesOf(texts: Sides<string>, separator: string | RegExp = '\n'): Passage[] {
  const base = texts.base.split(separator);
  const editsBy = (side: 'mine' | 'theirs') =>
    editsOf(base, texts[side].split(separator)).map((edit) => ({ ...edit, side }));
  const all = [...editsBy('mine'), ...editsBy('theirs')].sort((a, b) => a.from - b.from || a.to - b.to);
  const groups: { from: number; to: number; edits: typeof all }[] = [];
  for (const edit of all) {
    const last = groups.at(-1);
    if (last && overlap(last, edit)) {
      last.to = Math.max(last.to, edit.to);
      last.edits.push(edit);
    } else groups.push({ from: edit.from, to: edit.to, edits: [edit] });
  }

  function passage(from: number, to: number, edits: typeof all = []): Passage {
    const linesBy = (side?: 'mine' | 'theirs') => {
      const own = edits.filter((edit) => edit.side === side);
      const edited = own.flatMap((edit, index) => [
        ...base.slice(own[index - 1]?.to ?? from, edit.from),
        ...edit.lines,
      ]);
      return [...edited, ...base.slice(own.at(-1)?.to ?? from, to)];
    };
    return { base: linesBy(), mine: linesBy('mine'), theirs: linesBy('theirs') };
  }
  return [
    ...groups.flatMap(({ from, to, edits }, index) => [
      passage(groups[index - 1]?.to ?? 0, from),
      passage(from, to, edits),
    ]),
    passage(groups.at(-1)?.to ?? 0, base.length),
  ];
}
