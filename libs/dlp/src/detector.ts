import type { Cue } from './context.js';
import { type DigitRuns, digitRunsIn } from './digit-runs.js';
import type { Finding, Span } from './finding.js';
import { normalize } from './normalize.js';
import { type TextProfile, profileOf } from './text-profile.js';

/** What each detector is given: a normalized text, and the analysis that detectors share. */
export interface ScanTarget {
  text: string;
  profile: TextProfile;
  runs: DigitRuns;
  /** The last two keys above the text, as in `passport.number`, or empty. */
  key: string;
  /** What the text's keys say a number in it is, as `phone` does in `{"phone": "901820"}`. */
  label: Cue | undefined;
}

/** The keys under which a text was found, in JSON parameters or as a table's header. */
export interface KeyContext extends Pick<ScanTarget, 'key' | 'label'> {
  /** The text is a key or a setting, so a lone word such as `kelvin` is not a person's name. */
  mayBeCode?: boolean | undefined;
}
export const NO_KEY: KeyContext = { key: '', label: undefined };

export interface Detector {
  type: string;
  /** The detector is skipped if `TextProfile.digits` is lower than this. */
  minDigits: number;
  /** Must run in linear time. The spans may overlap, and may come in any order. */
  find(target: ScanTarget): Span[];
  /** Searches the original text, where decoding `%26` or `\t` could have split a value. */
  findInEncoded?(input: string): Span[];
}

/** Runs detectors on a normalized text. Findings use the input's offsets, and may overlap. */
export function detect(input: string, context: KeyContext, detectors: Detector[], normalized = normalize(input)) {
  const { key, label } = context;
  const profile = profileOf(normalized.text);
  const target = { text: normalized.text, profile, runs: digitRunsIn(normalized.text, profile), key, label };
  const isEncoded = normalized.text !== input && /%[\dA-Fa-f]{2}|\\/.test(input);
  const findings: Finding[] = [];
  for (const detector of detectors) {
    if (profile.digits < detector.minDigits) continue;
    const spans = detector.find(target);
    if (spans.length === 0 && !isEncoded) continue;
    for (const span of spans) {
      const { start, end } = normalized.toOriginal(span);
      findings.push({ type: detector.type, start, end });
    }
    if (!isEncoded) continue;
    for (const span of detector.findInEncoded?.(input) ?? []) findings.push({ type: detector.type, ...span });
  }
  return findings;
}
