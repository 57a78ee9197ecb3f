/** A stretch of text in UTF-16 offsets, without its `end`. */
export interface Span {
  start: number;
  end: number;
}

export interface Finding extends Span {
  /** Upper case, as it stands in a mask. */
  type: string;
}

/** Most searches find nothing, and `concat` is slow to notice. */
export const joined = (a: Span[], b: Span[]): Span[] => (b.length === 0 ? a : a.length === 0 ? b : a.concat(b));

/** Sorts findings, and joins those that overlap under the type of the longest (of equals, the first). */
export function mergeOverlaps(findings: Finding[]): Finding[] {
  if (findings.length < 2) return findings;
  const merged: Finding[] = [];
  let longest = 0;
  for (const { type, start, end } of findings.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last === undefined || last.end <= start) {
      merged.push({ type, start, end });
      longest = end - start;
      continue;
    }
    last.end = Math.max(last.end, end);
    if (end - start > longest) {
      last.type = type;
      longest = end - start;
    }
  }
  return merged;
}
