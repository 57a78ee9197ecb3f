import { FORMATS, MAX_FORMATTED_LENGTH } from './formats.js';
import { type JsonType } from './json.js';
import { conjunctsOf, reachable, type Schema, typesOf } from './schema.js';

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

/** What a keyword demands, worded to follow "must". */
export function demandOf(keyword: string, schema: Schema): string | undefined {
  const { assertions } = schema;
  const limit = assertions[keyword];
  switch (keyword) {
    case 'type':
      return `be ${typeNames([assertions.type ?? []].flat())}`;
    case 'const':
      return `be ${quoted([limit])}`;
    case 'enum':
      return assertions.enum?.length ? `be one of ${quoted(assertions.enum)}` : 'be left out';
    case 'minimum':
      return `be at least ${String(limit)}`;
    case 'maximum':
      return `be at most ${String(limit)}`;
    case 'exclusiveMinimum':
      return `be more than ${String(limit)}`;
    case 'exclusiveMaximum':
      return `be less than ${String(limit)}`;
    case 'multipleOf':
      return `be a multiple of ${String(limit)}`;
    case 'minLength':
      return `have at least ${count(limit, 'character')}`;
    case 'maxLength':
      return `have at most ${count(limit, 'character')}`;
    case 'minItems':
      return `have at least ${count(limit, 'item')}`;
    case 'maxItems':
      return `have at most ${count(limit, 'item')}`;
    case 'minProperties':
      return `have at least ${count(limit, 'property', 'properties')}`;
    case 'maxProperties':
      return `have at most ${count(limit, 'property', 'properties')}`;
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

/** What a schema demands of a value itself, worded to follow "must". Empty if it has no such demands. */
export function demandsOf(schema: Schema): string {
  const demands = reachable(schema, conjunctsOf).flatMap((part) =>
    Object.keys(part.assertions).flatMap((keyword) => (keyword === 'type' ? [] : (demandOf(keyword, part) ?? []))),
  );
  const types = typesOf(schema);
  if (types.length > 0 && types.length < Object.keys(TYPE_NAMES).length) demands.unshift(`be ${typeNames(types)}`);
  return clipped(demands.join(' and '));
}

/** The same, for a sentence that needs an ending. */
export const summaryOf = (schema: Schema): string => demandsOf(schema) || `match ${schema.path}`;

export function choiceOf(branches: Schema[]): string {
  const constants = branches.map(({ assertions }) => assertions.const);
  if (!constants.includes(undefined)) return `be one of ${quoted(constants)}`;
  const summaries = branches.map(summaryOf);
  // Branches that differ only further down read alike, so those are told apart by their place.
  const isAlike = new Set(summaries).size < summaries.length;
  return clipped(
    summaries.map((text, index) => (isAlike ? `${text} (${branches[index]?.path ?? ''})` : text)).join(', or '),
  );
}
