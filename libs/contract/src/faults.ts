import type { Fault, JsonObject } from '#api';
import { FORMATS, MAX_FORMATTED_LENGTH, type Origin } from './ajv.js';
import { resolvePointer, type JsonType, type Located, pathTo } from './json.js';
import { conjunctsOf, MAX_FAULTS, reachable, type Schema, soleBranchFor, typesOf } from './schema.js';
import type { Validator } from './validator.js';

/** How much of a schema, such as its list of choices, one fault quotes. */
const MAX_QUOTED_LENGTH = 2000;

const TYPE_NAMES: Record<JsonType, string> = {
  string: 'a string',
  integer: 'an integer',
  number: 'a number',
  boolean: 'true or false',
  array: 'an array',
  object: 'an object',
  null: 'null',
};

const clipped = (text: string) => (text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text);
const quoted = (values: unknown[]) => clipped(values.map((value) => JSON.stringify(value)).join(', '));
const count = (amount: unknown, one: string, many = `${one}s`) => `${String(amount)} ${amount === 1 ? one : many}`;

function typeNames(types: readonly JsonType[]): string {
  const distinct = types.filter((type) => type !== 'integer' || !types.includes('number'));
  return distinct.map((type) => TYPE_NAMES[type]).join(' or ');
}

/** How each limit reads in a message: the words before its number, and what the number counts. */
const LIMIT_WORDS: Record<string, [words: string, one?: string, many?: string]> = {
  minimum: ['be at least'],
  maximum: ['be at most'],
  exclusiveMinimum: ['be more than'],
  exclusiveMaximum: ['be less than'],
  multipleOf: ['be a multiple of'],
  minLength: ['have at least', 'character'],
  maxLength: ['have at most', 'character'],
  minItems: ['have at least', 'item'],
  maxItems: ['have at most', 'item'],
  minProperties: ['have at least', 'property', 'properties'],
  maxProperties: ['have at most', 'property', 'properties'],
};

/** Describes what a keyword requires, in words that follow "must", such as "be at least 3". */
function requirementOf(keyword: string, schema: Schema): string | undefined {
  const { assertions } = schema;
  const limit = assertions[keyword];
  const [words, one, many] = LIMIT_WORDS[keyword] ?? [];
  if (words) return `${words} ${one ? count(limit, one, many) : String(limit)}`;
  switch (keyword) {
    case 'type':
      return `be ${typeNames([assertions.type ?? []].flat())}`;
    case 'const':
      return `be ${quoted([limit])}`;
    case 'enum':
      return assertions.enum?.length ? `be one of ${quoted(assertions.enum)}` : 'be left out';
    case 'pattern':
      return `match the pattern ${clipped(String(limit))}`;
    case 'uniqueItems':
      return limit ? 'have no two equal items' : undefined;
    case 'required':
      return assertions.required?.length ? `have ${quoted(assertions.required)}` : undefined;
    case 'format': {
      const format = FORMATS.get(String(limit));
      return (
        format && `be in the format ${String(limit)}, like ${format.example} (up to ${MAX_FORMATTED_LENGTH} characters)`
      );
    }
    default:
      return undefined;
  }
}

/** Joins all that a schema requires of the value itself. It is empty if there is nothing. */
function requirementsOf(schema: Schema): string {
  const requirements = reachable(schema, conjunctsOf).flatMap((part) =>
    Object.keys(part.assertions).flatMap((keyword) => (keyword === 'type' ? [] : (requirementOf(keyword, part) ?? []))),
  );
  const types = typesOf(schema);
  if (types.length > 0 && types.length < Object.keys(TYPE_NAMES).length) requirements.unshift(`be ${typeNames(types)}`);
  return clipped(requirements.join(' and '));
}

/** Like `requirementsOf`, but never empty: it falls back on the schema's path. */
export const summaryOf = (schema: Schema): string => requirementsOf(schema) || `match ${schema.path}`;

function choiceOf(branches: Schema[]): string {
  const constants = branches.map(({ assertions }) => assertions.const);
  if (!constants.includes(undefined)) return `be one of ${quoted(constants)}`;
  const summaries = branches.map(summaryOf);
  // Branches that differ only deeper down get the same summary, so their paths are added.
  const isAlike = new Set(summaries).size < summaries.length;
  return clipped(
    summaries.map((text, index) => (isAlike ? `${text} (${branches[index]?.path ?? ''})` : text)).join(', or '),
  );
}

function faultOf(keyword: string, params: JsonObject, schema: Schema, path: string): Fault {
  if (schema.literal === false) return { path, message: 'is not allowed by the schema; leave it out' };
  switch (keyword) {
    case 'required': {
      const name = String(params.missingProperty);
      const property = schema.properties?.get(name);
      const when = typeof params.given === 'string' ? ` when ${pathTo('', params.given)} is given` : '';
      const requirements = property && requirementsOf(property);
      return {
        path: pathTo(path, name),
        message: `is required${when}${requirements ? `, and must ${requirements}` : ''}`,
      };
    }
    case 'propertyNames':
      return {
        path: pathTo(path, String(params.propertyName)),
        message: `has a name that must ${summaryOf(schema.propertyNames ?? schema)}`,
      };
    case 'contains': {
      const { minContains = 1, maxContains } = schema.assertions;
      const range = maxContains === undefined ? `${minContains} or more` : `${minContains} to ${maxContains}`;
      return { path, message: `must have ${range} items that each must ${summaryOf(schema.contains ?? schema)}` };
    }
    case 'not':
      return { path, message: `must not ${summaryOf(schema.not ?? schema)}` };
    case 'anyOf':
      return { path, message: `must ${choiceOf(schema.anyOf ?? [])}` };
    case 'oneOf':
      return { path, message: `must ${choiceOf(schema.oneOf ?? [])} (exactly one of these)` };
    default:
      return { path, message: `must ${requirementOf(keyword, schema) ?? summaryOf(schema)}` };
  }
}

function* explain(validator: Validator, schema: Schema, subject: Located): Generator<Fault> {
  for (const error of validator.errorsOf(schema, subject.value)) {
    const marks = error.parentSchema as { origin?: Origin; standsFor?: string; given?: string };
    const keyword = marks.standsFor ?? error.keyword;
    // An `if` error, or one with no origin, only repeats what another error says.
    if (!marks.origin || keyword === 'if') continue;
    const origin = marks.origin();
    const place = resolvePointer(subject, error.instancePath);
    // An error about a key is skipped, because Ajv reports it again under `propertyNames`.
    if (error.data !== place.value) continue;
    const branches = keyword === 'anyOf' || keyword === 'oneOf' ? origin[keyword] : undefined;
    // If only one branch takes an object, as in "address or null", its own faults are clearer.
    const meant = branches && typeof place.value === 'object' && soleBranchFor(place.value, branches);
    if (meant) yield* explain(validator, meant, place);
    else yield faultOf(keyword, { ...error.params, given: marks.given }, origin, place.path);
  }
}

/** Lists a value's faults without quoting it. One fault past `MAX_FAULTS` signals more. */
export function faultsOf(validator: Validator, schema: Schema, subject: Located): Fault[] {
  const faults = new Map<string, Fault>();
  for (const fault of explain(validator, schema, subject)) {
    validator.meter.spend(1000);
    faults.set(`${fault.path} ${fault.message}`, fault);
    if (faults.size > MAX_FAULTS) break;
  }
  return [...faults.values()];
}
