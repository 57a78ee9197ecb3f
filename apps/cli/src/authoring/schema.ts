import type { JsonObject } from '#client';

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The parameters that a schema declares, each with its own schema. */
export function propertiesOf({ properties }: JsonObject): Map<string, JsonObject> {
  const declared = Object.entries(isObject(properties) ? properties : {});
  return new Map(declared.map(([name, schema]) => [name, isObject(schema) ? schema : {}]));
}

export const requiredOf = ({ required }: JsonObject): unknown[] => (Array.isArray(required) ? required : []);

export function withDescription(schema: JsonObject, name: string, description: string): JsonObject {
  const properties = isObject(schema.properties) ? schema.properties : {};
  return { ...schema, properties: { ...properties, [name]: { ...propertiesOf(schema).get(name), description } } };
}
