import type { JsonObject } from '#api';
import { isList, isObject } from '#contract';

const SCALARS = ['string', 'number', 'integer', 'boolean', 'null'];
const KEY = /^([^?(]+)(\?)?(?:\((\w+)(?:,(.*))?\))?(\?)?$/;

/**
 * Converts Dotprompt's Picoschema, such as `count?: integer, How many`, to JSON Schema. JSON Schema
 * is passed through. A type that is defined outside the file accepts any value, and is reported.
 */
export function jsonSchemaOf(source: unknown): { schema: JsonObject; unknownTypes: string[] } {
  const unknownTypes = new Set<string>();

  function typeOf(text: string): JsonObject {
    const [first = '', ...rest] = text.split(',');
    const type = first.trim();
    const described = describe(rest.join(','));
    if (SCALARS.includes(type)) return { type, ...described };
    if (/^\w+\[\]$/.test(type)) return { type: 'array', items: typeOf(type.slice(0, -2)), ...described };
    if (/^"[^"]*"(\s*\|\s*"[^"]*")+$/.test(type)) {
      return { enum: type.split('"').filter((_, index) => index % 2 === 1), ...described };
    }
    if (type !== 'any') unknownTypes.add(type);
    return described;
  }

  function schemaOf(value: unknown): JsonObject {
    if (typeof value === 'string') return typeOf(value);
    if (!isObject(value)) return {};
    const properties = new Map<string, JsonObject>();
    const required: string[] = [];
    for (const [key, inner] of Object.entries(value)) {
      const [, spaced, optional, kind, description = '', optionalAfter] = KEY.exec(key) ?? [];
      if (spaced === undefined) continue;
      properties.set(spaced.trim(), { ...fieldOf(kind, inner), ...describe(description) });
      if (!optional && !optionalAfter) required.push(spaced.trim());
    }
    return { type: 'object', properties: Object.fromEntries(properties), required };
  }

  function fieldOf(kind: string | undefined, value: unknown): JsonObject {
    if (kind === 'enum' && isList(value)) return { enum: value };
    return kind === 'array' ? { type: 'array', items: schemaOf(value) } : schemaOf(value);
  }

  const isJsonSchema = isObject(source) && (source.type === 'object' || isObject(source.properties));
  const schema = isJsonSchema ? source : schemaOf(source);
  return { schema, unknownTypes: [...unknownTypes] };
}

const describe = (text: string) => (text.trim() === '' ? {} : { description: text.trim() });
