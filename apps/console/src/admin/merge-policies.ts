import type { DlpAction } from '#client';
import { type Merge, mergeEntries, mergeSets, partOf, type Sides } from '../merge/merge.js';
import { actionOf, fieldsOf, type PolicyFields, policyOf, typesOf } from './policy-fields.js';

/** All that a policy says about one type. */
interface TypeSettings {
  action: DlpAction;
  patterns: string[];
  terms: string[];
}

function settingsByType(fields: PolicyFields): Record<string, TypeSettings> {
  const { patterns, terms } = policyOf(fields);
  const settingsOf = (type: string): TypeSettings => ({
    action: actionOf(fields, type),
    patterns: patterns.filter((rule) => rule.type === type).map(({ pattern }) => pattern),
    terms: terms.filter((rule) => rule.type === type).flatMap(({ terms }) => terms),
  });
  return Object.fromEntries(typesOf(fields).map((type) => [type, settingsOf(type)]));
}

const show = ({ action, patterns, terms }: TypeSettings) => [action, ...patterns, ...terms].join('\n');

/** A type clashes if its action was changed in two ways, or if one admin changed what the other removed or renamed. */
function mergeType(merge: Merge, type: string, sides: Sides<TypeSettings | undefined>): TypeSettings | undefined {
  const { base, mine, theirs } = sides;
  if (mine === undefined || theirs === undefined) return merge.value(type, sides, { show });
  return {
    action: merge.value(type, { base: base?.action, mine: mine.action, theirs: theirs.action }) ?? mine.action,
    patterns: mergeSets(partOf(sides, (side) => side?.patterns ?? [])),
    terms: mergeSets(partOf(sides, (side) => side?.terms ?? [])),
  };
}

/** A three-way merge of two admins' edits. Every pattern, term and region that either one added is kept. */
export function mergePolicies(merge: Merge, sides: Sides<PolicyFields>): PolicyFields {
  const policies = partOf(sides, policyOf);
  const merged = mergeEntries(partOf(sides, settingsByType), (type, settings) => mergeType(merge, type, settings));
  const types = Object.entries(merged);
  const fields = fieldsOf({
    enabled: merge.value(
      'Masking',
      partOf(policies, ({ enabled }) => enabled),
    ),
    types: Object.fromEntries(types.map(([type, { action }]) => [type, action])),
    regions: mergeSets(partOf(policies, ({ regions }) => regions)),
    restoreInUrls: mergeSets(partOf(policies, ({ restoreInUrls }) => restoreInUrls)),
    patterns: types.flatMap(([type, { patterns }]) => patterns.map((pattern) => ({ type, pattern }))),
    terms: types.flatMap(([type, { terms }]) => (terms.length > 0 ? [{ type, terms }] : [])),
  });
  // This drops the defaults that were spelled out for the merge.
  return fieldsOf(policyOf(fields));
}
