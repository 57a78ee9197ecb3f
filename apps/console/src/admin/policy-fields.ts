import type { DlpPolicy } from '#client';

/** A pattern, or a term list with one term on each line. */
export interface Rule {
  type: string;
  text: string;
}

/** The masking policy as the form edits it, with lists as plain text. */
export interface PolicyFields extends Pick<DlpPolicy, 'enabled' | 'types'> {
  regions: string;
  restoreInUrls: string;
  patterns: Rule[];
  terms: Rule[];
}

export const fieldsOf = (policy: DlpPolicy): PolicyFields => ({
  enabled: policy.enabled,
  types: policy.types,
  regions: policy.regions.join(', '),
  restoreInUrls: policy.restoreInUrls?.join(', ') ?? '',
  patterns: policy.patterns.map(({ type, pattern }) => ({ type, text: pattern })),
  terms: policy.terms.map(({ type, terms }) => ({ type, text: terms.join('\n') })),
});

/**
 * A three-way merge of two admins' edits. Patterns and terms that either one added are kept. Where
 * both changed one setting, `mine` wins and the setting is listed in `conflicts`.
 */
export function mergePolicies(base: PolicyFields, mine: PolicyFields, theirs: PolicyFields) {
  const conflicts: string[] = [];
  function pick<T>(name: string, read: (fields: PolicyFields) => T): T {
    const [before, own, other] = [read(base), read(mine), read(theirs)];
    if (own !== before && other !== before && own !== other) conflicts.push(name);
    return own === before ? other : own;
  }
  const types = Object.keys({ ...mine.types, ...theirs.types }).flatMap((type) => {
    const action = pick(type, ({ types }) => types[type]);
    return action === undefined ? [] : [[type, action] as const];
  });
  const fields: PolicyFields = {
    enabled: pick('Masking is on', ({ enabled }) => enabled),
    types: Object.fromEntries(types),
    regions: pick('Phone regions', ({ regions }) => regions),
    restoreInUrls: pick('Restore inside URLs', ({ restoreInUrls }) => restoreInUrls),
    patterns: mergeRules(base.patterns, mine.patterns, theirs.patterns),
    terms: listsOf(mergeRules(eachTerm(base), eachTerm(mine), eachTerm(theirs))),
  };
  return { fields, conflicts };
}

/** Applies their additions and removals to my rules. */
function mergeRules(base: Rule[], mine: Rule[], theirs: Rule[]): Rule[] {
  const keyOf = ({ type, text }: Rule) => `${type}\n${text}`;
  const keysOf = (rules: Rule[]) => new Set(rules.map(keyOf));
  const [before, own, other] = [keysOf(base), keysOf(mine), keysOf(theirs)];
  return [
    ...mine.filter((rule) => other.has(keyOf(rule)) || !before.has(keyOf(rule))),
    ...theirs.filter((rule) => !own.has(keyOf(rule)) && !before.has(keyOf(rule))),
  ];
}

const eachTerm = ({ terms }: PolicyFields): Rule[] =>
  terms.flatMap(({ type, text }) => text.split('\n').map((term) => ({ type, text: term })));

function listsOf(terms: Rule[]): Rule[] {
  const lists = new Map<string, string>();
  for (const { type, text } of terms) lists.set(type, lists.has(type) ? `${lists.get(type) ?? ''}\n${text}` : text);
  return [...lists].map(([type, text]) => ({ type, text }));
}
