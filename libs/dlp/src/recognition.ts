import type { DlpPolicy } from '#api';
import type { KeyContext } from './detector.js';
import { type Finding, mergeOverlaps } from './finding.js';
import { RECOGNIZED_TYPES } from './policy.js';

/** Matches code that a recognizer takes for names: `kelvin`, `HARM_HATE`, `America/Chicago`. */
const CODE = /^(?:[a-z][\w.-]*|[A-Z\d]+_\w+|[\w#$-]*\/[\w$/-]*)$/;

/** What a recognizer found, by text. */
export type Recognized = ReadonlyMap<string, Finding[]>;

/** A text that the recognizer has yet to read. */
export interface Unrecognized {
  text: string;
  /** The text with Skillog's own findings blanked out, at the same offsets. Send only this. */
  redacted: string;
}

/** The types that a policy wants from a recognizer. */
export const recognizedTypesOf = (policy: DlpPolicy | undefined): string[] =>
  RECOGNIZED_TYPES.filter((type) => policy?.enabled && (policy.types[type] ?? 'allow') !== 'allow');

/**
 * Supplies the findings of a recognizer, the slow service that finds names and places. Masking
 * cannot wait for it, so this lists the unread texts, and the request is masked again afterwards.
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

  /** Lists the unread texts. `repeatsIn` finds values that were detected in other texts. */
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
