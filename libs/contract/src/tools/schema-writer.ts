import type { JsonObject } from '#api';
import { isList, type JsonType, typeOf } from '../json.js';
import { LISTED, NAMED, type Schema, SINGLE, typesOf } from '../schema.js';

const TAKES_BOOLEAN = new Set(['additionalProperties', 'unevaluatedProperties', 'unevaluatedItems']);

/**
 * Writes subschemas as plain 2020-12, which providers expect. Every `$ref` points into one `$defs`.
 * Defaults, and keywords that Skillog ignores, are left out.
 */
export class SchemaWriter {
  private readonly names = new Map<Schema, string>();
  private readonly taken = new Set<string>();

  write(schema: Schema): JsonObject {
    if (schema.literal !== undefined) return schema.literal ? {} : { not: {} };
    const { title, description, assertions, ref } = schema;
    const written: JsonObject = { ...assertions, ...(title && { title }), ...(description && { description }) };
    if (Array.isArray(assertions.type)) written.type = [...new Set(assertions.type)];
    if (assertions.required) written.required = [...new Set(assertions.required)];
    if (ref) written.$ref = `#/$defs/${this.nameOf(ref)}`;
    // OpenAI refuses an array without `items`, strict or not.
    if ([assertions.type].flat().includes('array')) written.items = {};
    for (const keyword of SINGLE) {
      const inner = schema[keyword];
      if (inner) written[keyword] = (TAKES_BOOLEAN.has(keyword) ? inner.literal : undefined) ?? this.write(inner);
    }
    for (const keyword of LISTED) {
      const list = schema[keyword];
      if (list) written[keyword] = list.map((inner) => this.write(inner));
    }
    for (const keyword of NAMED) {
      const named = schema[keyword];
      if (named) written[keyword] = Object.fromEntries([...named].map(([name, inner]) => [name, this.write(inner)]));
    }
    return written;
  }

  /** Writes the `$defs`. Writing one may add others, which the same loop then reaches. */
  definitions(): { $defs?: JsonObject } {
    const entries: [string, JsonObject][] = [];
    for (const [target, name] of this.names) entries.push([name, this.write(target)]);
    return entries.length > 0 ? { $defs: Object.fromEntries(entries) } : {};
  }

  private nameOf(target: Schema): string {
    const known = this.names.get(target);
    if (known !== undefined) return known;
    const own = /\.([\w-]+)$/.exec(target.path)?.[1];
    const name = own === undefined || this.taken.has(own) ? `${own ?? 'schema'}.${target.id}` : own;
    this.names.set(target, name);
    this.taken.add(name);
    return name;
  }
}

/** Groups the values that `enum` or `const` and `type` allow, or is undefined without them. */
export function choicesByType(schema: Schema): Map<JsonType, unknown[]> | undefined {
  const { enum: listed, const: only, type } = schema.assertions;
  const choices = only === undefined ? listed : (listed ?? [only]).filter((value) => value === only);
  if (choices === undefined) return undefined;
  const allowed = choices.filter((value) => typesOf(schema).includes(typeOf(value)));
  const wholeNumberType = [type, allowed.map(typeOf)].flat().includes('number') ? 'number' : 'integer';
  const groups = new Map<JsonType, unknown[]>();
  for (const value of allowed) {
    const name = typeOf(value) === 'integer' ? wholeNumberType : typeOf(value);
    const group = groups.get(name) ?? [];
    groups.set(name, group);
    group.push(value);
  }
  return groups;
}

/** Whether `TypedChoicesWriter` writes the schema as an `anyOf` or with a list of types. */
export function isUnion(schema: Schema): boolean {
  const groups = choicesByType(schema);
  return groups ? groups.size > 1 : schema.anyOf !== undefined || isList(schema.assertions.type);
}

/**
 * Writes schemas that fit Anthropic's strict mode, which checks each value of an `enum` against a
 * single `type`. So `{type: ["string", "null"], enum: ["a", null]}` becomes
 * `{anyOf: [{type: "string", enum: ["a"]}, {type: "null"}]}`.
 */
export class TypedChoicesWriter extends SchemaWriter {
  override write(schema: Schema): JsonObject {
    const groups = choicesByType(schema);
    if (groups === undefined) return super.write(schema);
    const { title, description, assertions } = schema;
    const { pattern, format } = assertions;
    const branches = [...groups].map(([type, values]) => ({
      type,
      ...(type !== 'null' && (assertions.const === undefined ? { enum: values } : { const: values[0] })),
      ...(type === 'string' && { ...(pattern && { pattern }), ...(format && { format }) }),
    }));
    const choice = branches.length === 1 ? branches[0] : { anyOf: branches };
    return { ...choice, ...(title && { title }), ...(description && { description }) };
  }
}
