import { isSupportedCountry } from 'libphonenumber-js/max';
import type { DlpAction, DlpPolicy } from '#api';
import type { Detector } from './detector.js';
import { card } from './detectors/card.js';
import { email } from './detectors/email.js';
import { govId } from './detectors/gov-id.js';
import { iban } from './detectors/iban.js';
import { ip } from './detectors/ip.js';
import { phoneIn } from './detectors/phone.js';
import { secret } from './detectors/secret.js';
import { OwnPattern } from './own-patterns.js';
import { OwnTerms } from './own-terms.js';

/** The compiled form of a policy. */
export interface Rules {
  /** Where two find the very same span, the earlier one names it. */
  detectors: Detector[];
  patterns: OwnPattern[];
  terms: OwnTerms | undefined;
  allowed: ReadonlySet<string>;
  blocked: ReadonlySet<string>;
}

function compile({ types, regions, patterns, terms }: DlpPolicy): Rules {
  const typesTo = (action: DlpAction) => new Set(Object.keys(types).filter((type) => types[type] === action));
  const allowed = typesTo('allow');
  const lists = terms.filter(({ type }) => !allowed.has(type));
  return {
    detectors: [secret, email, iban, govId, card, ip, phoneIn(regions.filter((region) => isSupportedCountry(region)))],
    patterns: patterns
      .filter(({ type }) => !allowed.has(type))
      .map(({ type, pattern }) => new OwnPattern(type, pattern)),
    terms: lists.length > 0 ? new OwnTerms(lists) : undefined,
    allowed,
    blocked: typesTo('block'),
  };
}

const compiled = new WeakMap<DlpPolicy, Rules>();

/** `policy` must never change: its compiled form is kept for as long as the object lives. */
export function rulesOf(policy: DlpPolicy): Rules {
  let rules = compiled.get(policy);
  if (!rules) {
    rules = compile(policy);
    compiled.set(policy, rules);
  }
  return rules;
}
