import { censusOf } from './census.js';
import type { Detector, KeyContext } from './detector.js';
import { digitRunsIn } from './digit-runs.js';
import type { Finding } from './finding.js';
import { fold } from './fold.js';

/** Runs detectors on the folded form of a text. The findings are in the input's offsets, unsorted and overlapping. */
export function detect(
  input: string,
  { key, label }: KeyContext,
  detectors: Detector[],
  folded = fold(input),
): Finding[] {
  const census = censusOf(folded.text);
  const subject = { text: folded.text, census, runs: digitRunsIn(folded.text, census), key, label };
  const isEncoded = folded.text !== input && /%[\dA-Fa-f]{2}|\\/.test(input);
  const findings: Finding[] = [];
  for (const detector of detectors) {
    if (census.digits < detector.minDigits) continue;
    const spans = detector.find(subject);
    if (spans.length === 0 && !isEncoded) continue;
    for (const span of spans) {
      const { start, end } = folded.unfold(span);
      findings.push({ type: detector.type, start, end });
    }
    if (!isEncoded) continue;
    for (const span of detector.findInEncoded?.(input) ?? []) findings.push({ type: detector.type, ...span });
  }
  return findings;
}
