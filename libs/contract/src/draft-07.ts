import type { JsonObject } from '#api';
import { isList, isObject } from './json.js';

const DIALECT = /^https?:\/\/json-schema\.org\/(draft-07|draft\/2020-12)\/schema#?$/;

export function dialectOf($schema: unknown): string | undefined {
  return typeof $schema === 'string' ? DIALECT.exec($schema)?.[1] : undefined;
}

/** A keyword by its 2020-12 name, with the name that the author wrote, for paths. */
export type Keyword = [name: string, value: unknown, written: string];

export function keywordsOf(schema: JsonObject, draft07: boolean): Keyword[] {
  const isTuple = draft07 && isList(schema.items);
  return Object.entries(schema).flatMap(([name, value]): Keyword[] => {
    if (isTuple && name === 'items') return [['prefixItems', value, name]];
    if (isTuple && name === 'additionalItems') return [['items', value, name]];
    if (!draft07 || name !== 'dependencies') return [[name, value, name]];
    if (!isObject(value)) return [['dependentSchemas', value, name]];
    const entries = Object.entries(value);
    return [
      ['dependentRequired', Object.fromEntries(entries.filter(([, needs]) => isList(needs))), name],
      ['dependentSchemas', Object.fromEntries(entries.filter(([, needs]) => !isList(needs))), name],
    ];
  });
}
