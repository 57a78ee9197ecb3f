import type { DlpPolicy } from '#api';
import type { KeyContext } from './detector.js';
import { type Finding, mergeOverlaps } from './finding.js';
import { RECOGNIZED_TYPES } from './policy.js';

/** `kelvin`, `HARM_CATEGORY_HATE` and `America/Chicago`, all of which a recognizer takes for names. */
const CODE = /^(?:[a-z][\w.-]*|[A-Z\d]+_\w+|[\w#$-]*\/[\w$/-]*)$/;

/** What a recognizer found, by text. */
export type Recognized = ReadonlyMap<string, Finding[]>;

/** A text that the recognizer has yet to read. */
export interface Unrecognized {
  text: string;
  /** The text with a blank for each character of Skillog's own findings, so offsets hold. Only this may be sent. */
  redacted: string;
}

/** The types that a policy wants from a recognizer. */
export const recognizedTypesOf = (policy: DlpPolicy | undefined): string[] =>
  RECOGNIZED_TYPES.filter((type) => policy?.enabled && (policy.types[type] ?? 'allow') !== 'allow');

/**
 * A masker's view of a recognizer, which is a language model behind a slow service. Masking cannot wait for it, so it
 * notes the texts that have no result yet. The request is masked again once they all have one.
 */
export class Recognition {
  private readonly ownFindingsByText = new Map<string, Finding[]>();

  constructor(private readonly recognized: Recognized) {}

  /** The recognizer's findings in a text. If it has not read the text, there are none for now. */
  find(text: string, { mayBeCode }: KeyContext, ownFindings: Finding[]): Finding[] {
    const mayHoldName = /\p{L}/u.test(text) && !(mayBeCode && CODE.test(text));
    const findings = mayHoldName ? this.recognized.get(text) : [];
    if (findings) return findings;
    this.ownFindingsByText.set(text, ownFindings.concat(this.ownFindingsByText.get(text) ?? []));
    return [];
  }

  /** `repeatsIn` finds the values that other texts of the request gave away. */
  unrecognized(repeatsIn: (text: string) => Finding[]): Unrecognized[] {
    return Array.from(this.ownFindingsByText, ([text, findings]) => {
      let redacted = '';
      for (const { start, end } of mergeOverlaps(findings.concat(repeatsIn(text)))) {
        redacted += text.slice(redacted.length, start) + ' '.repeat(end - start);
      }
      return { text, redacted: redacted + text.slice(redacted.length) };
    });
  }
}
