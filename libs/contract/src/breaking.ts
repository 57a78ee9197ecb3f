import type { JsonObject } from '#api';
import { type Contract, parametersOf } from './contract.js';
import { canonical, isList, isObject } from './json.js';

const LOWER_BOUNDS = /^(minimum|exclusiveMinimum|minLength|minItems|minProperties)$/;
const UPPER_BOUNDS = /^(maximum|exclusiveMaximum|maxLength|maxItems|maxProperties)$/;

/** These keywords are not analysed, so any new or changed value counts as breaking. */
const OTHER_CONSTRAINTS = new Set(
  `$ref $defs definitions allOf anyOf oneOf not if then else const pattern format multipleOf uniqueItems contains
   minContains maxContains prefixItems additionalItems patternProperties propertyNames dependencies dependentRequired
   dependentSchemas unevaluatedItems unevaluatedProperties`.split(/\s+/),
);

/** Values that mean the same as leaving the keyword out. */
const NEUTRAL = new Map<string, unknown>([
  ['minLength', 0],
  ['minItems', 0],
  ['minProperties', 0],
  ['uniqueItems', false],
]);

/** Removing the first keyword of a pair exposes more values to the second, so it may break. */
const EXEMPTIONS = [
  ['patternProperties', 'additionalProperties'],
  ['prefixItems', 'items'],
  ['minContains', 'contains'],
] as const;

/** Lists why a call that worked before might fail or lose a value. Doubt counts as breaking. */
export function breakingChanges(before: Contract, after: Contract): string[] {
  const [was, is] = [parametersOf(before), parametersOf(after)];
  const mustGive = (parameters: typeof was) => parameters.required.filter((name) => !parameters.hasDefault(name));
  const [wasPositional, isPositional] = [was, is].map(({ required, declared }) => required[0] ?? declared[0]);
  // Required and unknown parameters depend on the defaults, so they are compared separately.
  const top = (schema: JsonObject) => ({ ...schema, required: [], additionalProperties: undefined, type: 'object' });
  return [
    ...without(was.declared, is.declared).map((name) => `The parameter ${name} is gone`),
    ...without(mustGive(is), mustGive(was)).map((name) => `The parameter ${name} must now be given`),
    ...(wasPositional !== undefined && isPositional !== undefined && wasPositional !== isPositional
      ? [`Text after the slug now fills ${isPositional}, not ${wasPositional}`]
      : []),
    ...(after.strict && !before.strict ? ['The skill is now strict'] : []),
    ...narrowings(top(before.inputSchema), top(after.inputSchema), ''),
  ];
}

function narrowings(before: unknown, after: unknown, path: string): string[] {
  const place = path === '' ? 'The schema' : `The parameter ${path}`;
  if (before === false || after === true || after === undefined) return [];
  if (!isObject(after)) return canonical(before ?? true) === canonical(after) ? [] : [`${place} accepts less`];
  const was = isObject(before) ? before : {};

  const inside = (name: string) => (path === '' ? name : `${path}.${name}`);
  const [had, has] = [propertiesOf(was), propertiesOf(after)];
  // No caller sends a new property yet. A removed one must now fit `additionalProperties`.
  const ofProperties = [...had].flatMap(([name, old]) =>
    narrowings(old, has.has(name) ? has.get(name) : after.additionalProperties, inside(name)),
  );
  const ofExemptions = EXEMPTIONS.filter(
    ([keyword, from]) => was[keyword] !== undefined && after[keyword] === undefined && after[from] !== undefined,
  ).map(([keyword]) => `${place} may accept less: its ${keyword} is gone`);

  const ofKeywords = Object.entries(after).flatMap(([keyword, value]) => {
    const old = Object.hasOwn(was, keyword) ? was[keyword] : NEUTRAL.get(keyword);
    if (keyword === 'items') return narrowings(old, value, `${path}[]`);
    if (keyword === 'additionalProperties') return narrowings(old, value, `${path}.*`);
    return isTighter(keyword, old, value) ? [`${place} may accept less: its ${keyword} changed`] : [];
  });
  return [...ofProperties, ...ofExemptions, ...ofKeywords];
}

const propertiesOf = ({ properties }: JsonObject) => new Map(isObject(properties) ? Object.entries(properties) : []);

function isTighter(keyword: string, old: unknown, value: unknown): boolean {
  if (keyword === 'required') return without(listOf(value), listOf(old ?? [])).length > 0;
  const isBound = LOWER_BOUNDS.test(keyword) || UPPER_BOUNDS.test(keyword);
  if (!isBound && keyword !== 'type' && keyword !== 'enum' && !OTHER_CONSTRAINTS.has(keyword)) return false;
  if (old === undefined) return keyword !== '$defs' && keyword !== 'definitions';
  if (keyword === 'uniqueItems') return value === true && old !== true;
  if (isBound) return LOWER_BOUNDS.test(keyword) ? Number(value) > Number(old) : Number(value) < Number(old);
  if (OTHER_CONSTRAINTS.has(keyword)) return canonical(old) !== canonical(value);
  const widened = keyword === 'type' && listOf(value).includes('"number"') ? ['"integer"'] : [];
  return without(listOf(old), [...listOf(value), ...widened]).length > 0;
}

const listOf = (value: unknown): string[] => (isList(value) ? value : [value]).map(canonical);

function without(all: string[], others: string[]): string[] {
  const excluded = new Set(others);
  return all.filter((each) => !excluded.has(each));
}
