import type { Cue } from './context.js';
import type { Span } from './finding.js';
import type { DigitRun } from './digit-runs.js';

/** A folded text, with the work that detectors share. */
export interface Subject {
  text: string;
  runs: DigitRun[];
  /** What the key above the text says of it. */
  label: Cue | undefined;
}

export interface Detector {
  type: string;
  /** In linear time. Spans may overlap and come in any order. */
  find(subject: Subject): Span[];
}
