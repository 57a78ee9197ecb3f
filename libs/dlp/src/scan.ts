import { isSupportedCountry } from 'libphonenumber-js/max';
import type { DlpAction, DlpPolicy } from '#api';
import { memoize } from '#contract';
import { cueOfKey, hasContextWord, CUE_WINDOW } from './context.js';
import { CustomPattern, CustomTerms, PatternBudget } from './custom-rules.js';
import { detect, type Detector, type KeyContext, NO_KEY } from './detector.js';
import { card } from './detectors/card.js';
import { email } from './detectors/email.js';
import { govId } from './detectors/gov-id.js';
import { iban } from './detectors/iban.js';
import { ip } from './detectors/ip.js';
import { passwordsIn } from './detectors/passwords.js';
import { phoneIn } from './detectors/phone.js';
import { secret } from './detectors/secret.js';
import { type Finding, mergeOverlaps } from './finding.js';
import { normalize } from './normalize.js';
import { DEFAULT_POLICY } from './policy.js';
import { detectAroundTables } from './tables/detect-around-tables.js';
import { mayHoldTable } from './tables/lines.js';
import { BARE_COMMAND } from './tables/rows.js';
import type { WorkLimits } from './workload.js';

/** The compiled form of a policy. */
export interface Rules {
  /** If two detectors find exactly the same span, the earlier one gives its type. */
  detectors: Detector[];
  patterns: CustomPattern[];
  terms: CustomTerms | undefined;
  allowed: ReadonlySet<string>;
  blocked: ReadonlySet<string>;
}

/** Compiles a policy, once for each policy object. */
export const rulesOf = memoize(({ types, regions, patterns, terms }: DlpPolicy): Rules => {
  const typesTo = (action: DlpAction) => new Set(Object.keys(types).filter((type) => types[type] === action));
  const allowed = typesTo('allow');
  const lists = terms.filter(({ type }) => !allowed.has(type));
  return {
    detectors: [secret, email, iban, govId, card, ip, phoneIn(regions.filter((region) => isSupportedCountry(region)))],
    patterns: patterns
      .filter(({ type }) => !allowed.has(type))
      .map(({ type, pattern }) => new CustomPattern(type, pattern)),
    terms: lists.length > 0 ? new CustomTerms(lists) : undefined,
    allowed,
    blocked: typesTo('block'),
  };
});

/** For phones and cards, the types of value whose digits they can match by chance. */
const OUTER_TYPES: ReadonlyMap<string, readonly string[]> = new Map([
  ['PHONE', ['IBAN', 'CARD', 'GOV_ID', 'IP', 'SECRET']],
  ['CARD', ['IBAN', 'GOV_ID']],
]);

/** Drops a phone or card inside another value, so the policy acts on that value's type. */
function dropNestedNumbers(findings: Finding[]): Finding[] {
  if (findings.length < 2) return findings;
  const reachByType = new Map<string, number>();
  return findings
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ type, end }) => {
      if (OUTER_TYPES.get(type)?.some((outer) => (reachByType.get(outer) ?? 0) >= end)) return false;
      reachByType.set(type, Math.max(end, reachByType.get(type) ?? 0));
      return true;
    });
}

/** Finds what the default policy masks, sorted and without overlaps. `key` names the text. */
export function scan(text: string, key = ''): Finding[] {
  const context = key === '' ? NO_KEY : { key, label: cueOfKey(key) };
  return mergeOverlaps(findAll(text, context, rulesOf(DEFAULT_POLICY), new PatternBudget()));
}

/** Finds passwords and keys as `scan` does, and spends no time on the other types. */
export function findSecrets(text: string): Finding[] {
  const rules = { ...rulesOf(DEFAULT_POLICY), detectors: [secret] };
  return mergeOverlaps(findAll(text, NO_KEY, rules, new PatternBudget()));
}

/** Runs all of a policy's rules on a text. The findings are unsorted, and may overlap. */
function findAll(input: string, context: KeyContext, rules: Rules, budget: PatternBudget): Finding[] {
  const normalized = normalize(input);
  const inTables = mayHoldTable(input) ? detectAroundTables(input, context, rules.detectors, normalized) : undefined;
  let all = dropNestedNumbers(inTables ?? detect(input, context, rules.detectors, normalized));
  if (rules.terms) all = rules.terms.find(normalized).concat(all);
  for (const pattern of rules.patterns) all = pattern.find(input, normalized, budget).concat(all);
  return rules.allowed.size === 0 ? all : all.filter(({ type }) => !rules.allowed.has(type));
}

const PLAIN_PAIRS = /^(?: [A-Za-z]+=[A-Za-z]+)*$/;

/**
 * Returns the offset of `part` in `message` if the message's scan also covers it, as it does for
 * the long text in `/summarize LONG TEXT tone=dry`. That saves scanning the text twice.
 */
export function offsetIfScanned(message: string, part: string): number | undefined {
  if (part.length < CUE_WINDOW || message.length - part.length > CUE_WINDOW) return undefined;
  const before = BARE_COMMAND.exec(message)?.[0];
  if (before === undefined || message.slice(before.length, before.length + part.length) !== part) return undefined;
  const after = message.slice(before.length + part.length);
  // In the message, the `key=value` pairs would be read as part of a table's last cell.
  if (after !== '' && mayHoldTable(part)) return undefined;
  // A word outside the part could be the currency or the unit of a number at its edge.
  if (!/^\p{L}/u.test(part) || (after !== '' && /[^\0-/:-~]/.test(part.slice(-CUE_WINDOW)))) return undefined;
  // A password that is a plain word counts only at the end of a clause.
  if (after !== '' && !/[.?!]$/.test(part) && passwordsIn({ text: part.slice(-2 * CUE_WINDOW), key: '' }).length > 0)
    return undefined;
  return PLAIN_PAIRS.test(after) && !hasContextWord(before + after) ? before.length : undefined;
}

/** Caches a request's scans, for a second pass that reads the same texts in the same order. */
export class ScanCache {
  private readonly done: { text: string; key: string; findings: Finding[] }[] = [];
  private readonly budget: PatternBudget;
  private position = 0;

  constructor(limits: WorkLimits) {
    this.budget = new PatternBudget(limits);
  }

  /** Scans the next text, or returns its cached findings, which must not be mutated. */
  next(text: string, context: KeyContext, rules: Rules): Finding[] {
    let scan = this.done[this.position];
    if (scan?.text !== text || scan.key !== context.key) {
      scan = { text, key: context.key, findings: findAll(text, context, rules, this.budget) };
    }
    this.done[this.position++] = scan;
    return scan.findings;
  }

  rewind(): void {
    this.position = 0;
  }
}
