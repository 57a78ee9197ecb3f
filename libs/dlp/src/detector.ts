import type { Census } from './census.js';
import type { Cue } from './context.js';
import type { Span } from './finding.js';
import type { DigitRuns } from './digit-runs.js';

/** A folded text, with the work that detectors share. */
export interface Subject {
  text: string;
  census: Census;
  runs: DigitRuns;
  /** The last two keys above the text, as in `passport.number`, or empty. */
  key: string;
  /** What the keys above the text say of a number in it. */
  label: Cue | undefined;
}

/** Where a text stands among parameters. */
export interface KeyContext extends Pick<Subject, 'key' | 'label'> {
  /** The text is a key or a setting, where a lone word such as `kelvin` is a program's and no person's name. */
  mayBeCode?: boolean | undefined;
}
export const NO_KEY: KeyContext = { key: '', label: undefined };

export interface Detector {
  type: string;
  /** It is not run on a text whose census counts fewer digits. */
  minDigits: number;
  /** In linear time. Spans may overlap and come in any order. */
  find(subject: Subject): Span[];
  /** Reads a text with percent or backslash escapes as it was written, where folding could have cut a value in two. */
  findInEncoded?(input: string): Span[];
}
