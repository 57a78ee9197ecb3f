import type { DlpPolicy } from '#api';
import { type Cue, hasContextWord, REACH } from './context.js';
import { digitRunsIn } from './digit-runs.js';
import { type Finding, mergeOverlaps } from './finding.js';
import { fold } from './fold.js';
import { dropMisreadings } from './misreadings.js';
import { PatternBudget } from './own-patterns.js';
import { DEFAULT_POLICY } from './policy.js';
import { type Rules, rulesOf } from './rules.js';

/** The values in a text that a policy does not allow: sorted, never overlapping, in UTF-16 offsets of the text. */
export const scan = (text: string, policy: DlpPolicy = DEFAULT_POLICY): Finding[] =>
  mergeOverlaps(findAll(text, undefined, rulesOf(policy), new PatternBudget()));

/** Unsorted and overlapping. `label` is what the key above the text says of it. */
export function findAll(input: string, label: Cue | undefined, rules: Rules, budget: PatternBudget): Finding[] {
  const folded = fold(input);
  const subject = { text: folded.text, runs: digitRunsIn(folded.text), label };
  const findings: Finding[] = [];
  for (const detector of rules.detectors) {
    for (const span of detector.find(subject)) {
      const { start, end } = folded.unfold(span);
      findings.push({ type: detector.type, start, end });
    }
  }
  const own = rules.patterns.flatMap((pattern) => pattern.find(input, folded, budget));
  return own
    .concat(rules.terms?.find(folded) ?? [], dropMisreadings(findings))
    .filter(({ type }) => !rules.allowed.has(type));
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
