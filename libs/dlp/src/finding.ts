/** A range of UTF-16 offsets in a text. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export interface Finding extends Span {
  /** The type in upper case, as in the mask `[EMAIL_1]`. */
  type: string;
}

/** Concatenates two lists. It avoids `concat` in the usual case that one is empty, for speed. */
export const concatSpans = (a: Span[], b: Span[]): Span[] => (b.length === 0 ? a : a.length === 0 ? b : a.concat(b));

/** Sorts findings and merges those that overlap. The first of the longest gives the type. */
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
