import type { DlpAction, DlpPolicy } from '#client';
import { splitList } from '../ui/form.js';

const BUILT_IN_TYPES = ['EMAIL', 'PHONE', 'CARD', 'IBAN', 'GOV_ID', 'IP', 'SECRET'];
/** These types need a recognizer on the server, so they are not masked by default. */
const RECOGNIZED_TYPES = ['PERSON', 'LOCATION'];
const STANDARD_TYPES = [...BUILT_IN_TYPES, ...RECOGNIZED_TYPES];

const STRICTEST_FIRST: DlpAction[] = ['block', 'mask', 'allow'];

/** A pattern, or a term list with one term on each line. */
export interface Rule {
  /** As it was typed, in either letter case. */
  type: string;
  text: string;
  /** The rule holds its type's action, so that the action stays when the type is renamed. A new rule has none. */
  action?: DlpAction | undefined;
}

/** The masking policy as the form edits it, with lists as plain text. */
export interface PolicyFields {
  enabled: boolean;
  /** The actions of the standard types. Those of the org's own types are in their rules. */
  types: DlpPolicy['types'];
  regions: string;
  restoreInUrls: string;
  patterns: Rule[];
  terms: Rule[];
}

export const typeOf = ({ type }: Rule): string => type.trim().toUpperCase();

const rulesOf = ({ patterns, terms }: PolicyFields, type: string) =>
  [...patterns, ...terms].filter((rule) => typeOf(rule) === type);

export const typesOf = ({ patterns, terms }: PolicyFields): string[] =>
  [...new Set([...STANDARD_TYPES, ...[...patterns, ...terms].map(typeOf)])].filter(Boolean);

const isOffByDefault = (fields: PolicyFields, type: string) =>
  RECOGNIZED_TYPES.includes(type) && rulesOf(fields, type).length === 0;

/** If a rename brings two actions under one type, the stricter one holds. */
export function actionOf(fields: PolicyFields, type: string): DlpAction {
  const actions = [fields.types[type], ...rulesOf(fields, type).map(({ action }) => action)];
  const fallback = isOffByDefault(fields, type) ? 'allow' : 'mask';
  return STRICTEST_FIRST.find((action) => actions.includes(action)) ?? fallback;
}

export function withAction(fields: PolicyFields, type: string, action: DlpAction): PolicyFields {
  const update = (rule: Rule) => (typeOf(rule) === type ? { ...rule, action } : rule);
  return {
    ...fields,
    types: STANDARD_TYPES.includes(type) ? { ...fields.types, [type]: action } : fields.types,
    patterns: fields.patterns.map(update),
    terms: fields.terms.map(update),
  };
}

export const fieldsOf = ({
  enabled,
  types,
  regions,
  restoreInUrls = [],
  patterns,
  terms,
}: DlpPolicy): PolicyFields => ({
  enabled,
  types: Object.fromEntries(Object.entries(types).filter(([type]) => STANDARD_TYPES.includes(type))),
  regions: regions.join(', '),
  restoreInUrls: restoreInUrls.join(', '),
  patterns: patterns.map(({ type, pattern }) => ({ type, text: pattern, action: types[type] })),
  terms: terms.map(({ type, terms }) => ({ type, text: terms.join('\n'), action: types[type] })),
});

export function policyOf(fields: PolicyFields): Required<DlpPolicy> {
  const actions = typesOf(fields).map((type) => [type, actionOf(fields, type)] as const);
  const termsOf = ({ text }: Rule) => text.split('\n').filter((term) => term.trim() !== '');
  return {
    enabled: fields.enabled,
    // A default `allow` is not saved, since it would disable a later term list of the same name.
    types: Object.fromEntries(actions.filter(([type, action]) => action !== 'allow' || !isOffByDefault(fields, type))),
    regions: splitList(fields.regions.toUpperCase()),
    restoreInUrls: splitList(fields.restoreInUrls.toUpperCase()),
    patterns: fields.patterns.map((rule) => ({ type: typeOf(rule), pattern: rule.text })),
    terms: fields.terms.map((rule) => ({ type: typeOf(rule), terms: termsOf(rule) })),
  };
}
