import type { JsonObject } from '#api';
import { LISTED, NAMED, type Schema, SINGLE } from '../schema.js';

const TAKES_VERDICT = new Set(['additionalProperties', 'unevaluatedProperties', 'unevaluatedItems']);

/**
 * Writes subschemas as plain 2020-12, which is what providers check them against. Every `$ref` leads into one `$defs`.
 * No `default` is written, and no keyword that Skillog ignores.
 */
export class SchemaWriter {
  private readonly names = new Map<Schema, string>();
  private readonly taken = new Set<string>();

  write(schema: Schema): JsonObject {
    if (schema.verdict !== undefined) return schema.verdict ? {} : { not: {} };
    const { title, description, assertions, ref } = schema;
    const written: JsonObject = { ...assertions, ...(title && { title }), ...(description && { description }) };
    if (Array.isArray(assertions.type)) written.type = [...new Set(assertions.type)];
    if (assertions.required) written.required = [...new Set(assertions.required)];
    if (ref) written.$ref = `#/$defs/${this.nameOf(ref)}`;
    // OpenAI refuses an array without `items`, strict or not.
    if ([assertions.type].flat().includes('array')) written.items = {};
    for (const keyword of SINGLE) {
      const inner = schema[keyword];
      if (inner) written[keyword] = (TAKES_VERDICT.has(keyword) ? inner.verdict : undefined) ?? this.write(inner);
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

  /** The targets of all that was written. Writing one may add others, which the loop then reaches. */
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
