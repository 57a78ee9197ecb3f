// The parts that the API's shapes are built from. A shape is a TypeBox schema, which is JSON Schema
// with a TypeScript type, so one declaration gives the type, the validation and the OpenAPI entry.
import { type Static, type TSchema, Type } from '@sinclair/typebox';
import * as names from './names.js';

export const RULE = Symbol('rule');

/** What a request field needs beyond JSON Schema. Its key is a symbol, which JSON leaves out. */
export interface Rule {
  /** Completes the error message "must be …". */
  expected: string;
  /** For a rule that JSON Schema cannot state. It replaces the checks of the schema's keywords. */
  test?: (value: unknown) => boolean;
}

export const withRule = <T extends TSchema>(schema: T, expected: string, test?: Rule['test']): T => ({
  ...schema,
  [RULE]: { expected, test },
});

export const textThat = (expected: string, test: (text: string) => boolean, keywords = {}) =>
  withRule(Type.String(keywords), expected, (value) => typeof value === 'string' && test(value));

export const described = <T extends TSchema>(schema: T, description: string): T => ({ ...schema, description });

export const optional = <T extends TSchema>(schema: T, description?: string) =>
  Type.Optional(description === undefined ? schema : described(schema, description));

export const nullable = <T extends TSchema>(schema: T) => Type.Union([schema, Type.Null()]);

export const oneOf = <const T extends string>(values: readonly T[]) =>
  Type.Union(values.map((value) => Type.Literal(value)));

/** The same values for a request, as an `enum`, which /docs shows as a menu. */
export const choice = <const T extends string>(values: readonly T[]) =>
  withRule(Type.Unsafe<T>(Type.String({ enum: values })), `one of ${values.join(', ')}`);

export const wholeNumber = (minimum: number, maximum: number) =>
  withRule(Type.Integer({ minimum, maximum }), `a whole number from ${minimum} to ${maximum}`);

/** Characters are code points, as in JSON Schema. */
const fitsIn = (text: string, maxLength: number): boolean =>
  text.length <= 2 * maxLength && Array.from(text).length <= maxLength;

const shortText = (maxLength: number) =>
  textThat(`text of at most ${maxLength} characters`, (text) => fitsIn(text, maxLength), { maxLength });

export const nonBlankText = (maxLength: number, expected = `text of 1 to ${maxLength} characters`) =>
  textThat(expected, (text) => fitsIn(text, maxLength) && text.trim() !== '', { minLength: 1, maxLength });

const nameLike = (pattern: RegExp) => Type.String({ pattern: pattern.source, maxLength: names.MAX_SLUG_LENGTH });

export const Slug = withRule(nameLike(names.SLUG_PATTERN), names.SLUG_RULE);
export const slugList = (maxItems: number) =>
  withRule(Type.Array(Slug, { maxItems }), `a list of at most ${maxItems} slugs`);
export const Label = withRule(nameLike(names.LABEL_PATTERN), names.LABEL_RULE);
export const UserId = textThat(names.USER_ID_RULE, names.isUserId, {
  minLength: 1,
  maxLength: names.MAX_USER_ID_LENGTH,
});
/** A provider's name or id for a group of users. It travels in a URL path, as a user id does. */
export const GroupName = UserId;
export const Version = withRule(Type.Integer({ minimum: 1 }), 'a version number');
export const Count = wholeNumber(0, 1e15);
export const DisplayName = shortText(200);
export const Note = shortText(2000);
export const Reason = nonBlankText(2000);
export const Time = Type.String({ description: 'ISO 8601, in UTC' });

const INSTANT = /^(\d{4}-\d\d-\d\d)T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$/i;

/** Whether a time exists, given the `day` that it starts with. `Date` would take February 30 for a day in March. */
export const isRealTime = (text: string, day: string): boolean =>
  !Number.isNaN(Date.parse(text)) && new Date(day).toISOString().startsWith(day);

function isInstant(text: string): boolean {
  const day = INSTANT.exec(text)?.[1];
  return day !== undefined && isRealTime(text, day);
}

export const Instant = textThat('a time with its zone, such as 2030-01-31T17:00:00Z', isInstant);

export type JsonObject = Record<string, unknown>;
export const JsonObject = Type.Unsafe<JsonObject>(Type.Object({}, { additionalProperties: true }));

export interface Page<T> {
  items: T[];
  /** The `cursor` of the next page; null on the last. */
  next: string | null;
}
export const Page = <T extends TSchema>(item: T) =>
  Type.Object({ items: Type.Array(item), next: nullable(Type.String()) });

export const DEFAULT_PAGE_SIZE = 100;

export const PageQuery = Type.Object({
  limit: optional(wholeNumber(1, 1000), `Default ${DEFAULT_PAGE_SIZE}`),
  cursor: optional(Type.String(), 'The `next` of the page before'),
});
export type PageQuery = Static<typeof PageQuery>;

export const SearchQuery = Type.Object({
  ...PageQuery.properties,
  q: optional(Type.String(), 'Only the items whose id or name holds this text, in any letter case'),
});
export type SearchQuery = Static<typeof SearchQuery>;

/** For lists that are paged by a number: a `seq` or a version. */
export const OrderedQuery = Type.Object({
  ...PageQuery.properties,
  cursor: optional(Count, 'The `next` of the page before'),
  order: optional(choice(['asc', 'desc']), 'Default: asc, the oldest first'),
});
export type OrderedQuery = Static<typeof OrderedQuery>;
