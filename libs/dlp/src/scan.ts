import { type Cue, hasContextWord, REACH } from './context.js';
import type { Detector } from './detector.js';
import { card } from './detectors/card.js';
import { email } from './detectors/email.js';
import { iban } from './detectors/iban.js';
import { ip } from './detectors/ip.js';
import { DEFAULT_PHONE_REGIONS, phoneIn } from './detectors/phone.js';
import { digitRunsIn } from './digit-runs.js';
import { type Finding, mergeOverlaps } from './finding.js';
import { fold } from './fold.js';

/** Where two find the very same span, the earlier one names it. */
const DETECTORS: readonly Detector[] = [email, iban, card, ip, phoneIn(DEFAULT_PHONE_REGIONS)];

/** The sensitive values in a text: sorted, never overlapping, in UTF-16 offsets of the text. */
export const scan = (text: string): Finding[] => scanLabelled(text, undefined);

/** Scans a text that stands under a key. */
export function scanLabelled(input: string, label: Cue | undefined): Finding[] {
  const folded = fold(input);
  const subject = { text: folded.text, runs: digitRunsIn(folded.text), label };
  const findings: Finding[] = [];
  for (const detector of DETECTORS) {
    for (const span of detector.find(subject)) {
      const { start, end } = folded.unfold(span);
      findings.push({ type: detector.type, start, end });
    }
  }
  return mergeOverlaps(findings);
}

const BARE_COMMAND = /^\/[a-z-]+ (?:[A-Za-z]+=[A-Za-z]+ )*$/;
const PLAIN_PAIRS = /^(?: [A-Za-z]+=[A-Za-z]+)*$/;

/**
 * Whether scanning `part` can find nothing that scanning `message` did not: the message is that part, between a
 * command and pairs which neither continue a value nor say anything about one.
 */
export function isScannedWithin(message: string, part: string): boolean {
  if (part.length < REACH || message.length - part.length > REACH) return false;
  const start = message.indexOf(part);
  if (start < 0) return false;
  const [before, after] = [message.slice(0, start), message.slice(start + part.length)];
  // Any word at all can be the currency of a number at the start, or the unit of one near the end.
  if (!/^\p{L}/u.test(part) || (after !== '' && /[^\0-/:-~]/.test(part.slice(-REACH)))) return false;
  return BARE_COMMAND.test(before) && PLAIN_PAIRS.test(after) && !hasContextWord(before + after);
}
