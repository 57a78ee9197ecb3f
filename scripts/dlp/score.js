import { DEFAULT_POLICY } from '#dlp';

/** Labels of other types, such as names, count for precision only. */
export const SCORED_TYPES = Object.keys(DEFAULT_POLICY.types);

const overlap = (a, b) => a.start < b.end && b.start < a.end;

function isCovered(text, span, findings) {
  return [...text.slice(span.start, span.end).matchAll(/[\p{L}\p{N}]/gu)].every(({ index }) =>
    findings.some(({ start, end }) => start <= span.start + index && span.start + index < end),
  );
}

/**
 * A labelled span is found when findings cover all its letters and digits. A finding is right when it overlaps any
 * labelled span. A line is clean when it has no label at all.
 */
export function score(lines, findingsByLine) {
  const [labels, findings, clean] = [[], [], []];
  lines.forEach(({ number, text, spans }, index) => {
    const found = findingsByLine[index];
    const judged = (span, isRight) => ({ ...span, number, value: text.slice(span.start, span.end), isRight });
    for (const span of spans) {
      if (SCORED_TYPES.includes(span.type)) labels.push(judged(span, isCovered(text, span, found)));
    }
    for (const finding of found)
      findings.push(
        judged(
          finding,
          spans.some((span) => overlap(span, finding)),
        ),
      );
    if (spans.length === 0) clean.push(found.length > 0);
  });
  return { labels, findings, clean };
}

const share = (part, whole) => (whole === 0 ? 'none' : `${((100 * part) / whole).toFixed(1)}% (${part}/${whole})`);

export const shareRight = (judged) => share(judged.filter(({ isRight }) => isRight).length, judged.length);

export const summaryOf = ({ labels, findings, clean }) =>
  `recall ${shareRight(labels)}, precision ${shareRight(findings)}, ` +
  `clean lines flagged ${share(clean.filter(Boolean).length, clean.length)}`;
