import { cueOfKey, hasContextWord, REACH } from './context.js';
import { detect } from './detect.js';
import { type KeyContext, NO_KEY } from './detector.js';
import { passwordsIn } from './detectors/passwords.js';
import { type Finding, mergeOverlaps } from './finding.js';
import { fold } from './fold.js';
import { dropMisreadings } from './misreadings.js';
import { PatternBudget } from './own-patterns.js';
import { DEFAULT_POLICY } from './policy.js';
import { type Rules, rulesOf } from './rules.js';
import { detectAroundTables } from './tables/detect-around-tables.js';
import { BARE_COMMAND } from './tables/rows.js';
import { mayHoldTable } from './tables/signs.js';

/**
 * The values that the default policy masks: sorted, never overlapping, in UTF-16 offsets of the text.
 * `key` is the name that the text stands under, if any.
 */
export function scan(text: string, key = ''): Finding[] {
  const place = key === '' ? NO_KEY : { key, label: cueOfKey(key) };
  return mergeOverlaps(findAll(text, place, rulesOf(DEFAULT_POLICY), new PatternBudget()));
}

/** Unsorted and overlapping. */
export function findAll(input: string, place: KeyContext, rules: Rules, budget: PatternBudget): Finding[] {
  const folded = fold(input);
  const inTables = mayHoldTable(input) ? detectAroundTables(input, place, rules.detectors, folded) : undefined;
  let all = dropMisreadings(inTables ?? detect(input, place, rules.detectors, folded));
  if (rules.terms) all = rules.terms.find(folded).concat(all);
  for (const pattern of rules.patterns) all = pattern.find(input, folded, budget).concat(all);
  return rules.allowed.size === 0 ? all : all.filter(({ type }) => !rules.allowed.has(type));
}

const PLAIN_PAIRS = /^(?: [A-Za-z]+=[A-Za-z]+)*$/;

/**
 * Where `part` stands in `message`, if scanning it can find nothing that scanning the message did not: the message is
 * that part, between a command and pairs which neither continue a value nor say anything about one.
 */
export function offsetIfScanned(message: string, part: string): number | undefined {
  if (part.length < REACH || message.length - part.length > REACH) return undefined;
  const before = BARE_COMMAND.exec(message)?.[0];
  if (before === undefined || message.slice(before.length, before.length + part.length) !== part) return undefined;
  const after = message.slice(before.length + part.length);
  // The pairs would become part of a table's last cell.
  if (after !== '' && mayHoldTable(part)) return undefined;
  // Any word at all can be the currency of a number at the start, or the unit of one near the end.
  if (!/^\p{L}/u.test(part) || (after !== '' && /[^\0-/:-~]/.test(part.slice(-REACH)))) return undefined;
  // A password that is a plain word counts only at the end of a clause.
  if (after !== '' && !/[.?!]$/.test(part) && passwordsIn({ text: part.slice(-2 * REACH), key: '' }).length > 0)
    return undefined;
  return PLAIN_PAIRS.test(after) && !hasContextWord(before + after) ? before.length : undefined;
}
