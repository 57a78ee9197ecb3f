import { type TSchema, Type } from '@sinclair/typebox';

export type JsonObject = Record<string, unknown>;
export const JsonObject = Type.Unsafe<JsonObject>(Type.Object({}, { additionalProperties: true }));

export const Time = Type.String({ description: 'ISO 8601, in UTC' });

export const nullable = <T extends TSchema>(schema: T) => Type.Union([schema, Type.Null()]);

export const oneOf = <const T extends string>(values: readonly T[]) =>
  Type.Union(values.map((value) => Type.Literal(value)));

export interface Page<T> {
  items: T[];
  /** The `cursor` of the next page; null on the last. */
  next: string | null;
}
export const Page = (item: TSchema) => Type.Object({ items: Type.Array(item), next: nullable(Type.String()) });
