import { type Fault, type JsonObject, refusalOf } from '#api';
import { resolvePointer, isList, isObject, type Located, pathTo, TYPES } from './json.js';
import { invalidSchema, LISTED, MAX_FAULTS, NAMED, type Schema, SINGLE } from './schema.js';

const DIALECT = /^https?:\/\/json-schema\.org\/(draft-07|draft\/2020-12)\/schema#?$/;

function dialectOf($schema: unknown): string | undefined {
  return typeof $schema === 'string' ? DIALECT.exec($schema)?.[1] : undefined;
}

/** A keyword under its 2020-12 name. `written` is the author's name for it, used in paths. */
type Keyword = [name: string, value: unknown, written: string];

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

interface KeywordType {
  fits: (value: unknown) => boolean;
  expected: string;
}

const isText = (value: unknown) => typeof value === 'string';
const isNames = (value: unknown) => isList(value) && value.every(isText);
const isType = (value: unknown) => TYPES.some((type) => type === value);

const TEXT: KeywordType = { fits: isText, expected: 'a string' };
const NUMBER: KeywordType = { fits: (value) => typeof value === 'number', expected: 'a number' };
const COUNT: KeywordType = {
  fits: (value) => Number.isInteger(value) && Number(value) >= 0,
  expected: 'a whole number, 0 or more',
};

/** The value that each keyword must have. No other reaches Ajv, so its extensions stay off. */
const ASSERTION_TYPES = new Map<string, KeywordType>(
  Object.entries({
    type: {
      fits: (value) => (isList(value) ? value.length > 0 && value.every(isType) : isType(value)),
      expected: `one of ${TYPES.join(', ')}, or a list of them`,
    },
    const: { fits: () => true, expected: 'any value' },
    enum: { fits: isList, expected: 'a list of choices' },
    minimum: NUMBER,
    maximum: NUMBER,
    exclusiveMinimum: NUMBER,
    exclusiveMaximum: NUMBER,
    multipleOf: { fits: (value) => typeof value === 'number' && value > 0, expected: 'a number above 0' },
    minLength: COUNT,
    maxLength: COUNT,
    pattern: TEXT,
    format: TEXT,
    minItems: COUNT,
    maxItems: COUNT,
    minContains: COUNT,
    maxContains: COUNT,
    uniqueItems: { fits: (value) => typeof value === 'boolean', expected: 'true or false' },
    minProperties: COUNT,
    maxProperties: COUNT,
    required: { fits: isNames, expected: 'a list of property names, beside `properties`' },
    dependentRequired: {
      fits: (value) => isObject(value) && Object.values(value).every(isNames),
      expected: 'an object whose values are lists of property names',
    },
  } satisfies Record<string, KeywordType>),
);

/** The base URI of a schema that has no `$id`. URIs are only compared, never fetched. */
const ROOT_BASE = 'skillog:/input-schema';

/** A value in the schema document, with the base URI and the dialect that apply to it. */
interface SchemaNode extends Located {
  base: string;
  draft07: boolean;
}

function addressOf(reference: string, base: string): { resource: string; fragment: string } | undefined {
  try {
    const [resource = '', fragment = ''] = new URL(reference, base).href.split('#');
    return { resource, fragment: decodeURIComponent(fragment) };
  } catch {
    return undefined;
  }
}

/** The `$id`s and anchors of one document. */
class References {
  private readonly nodes = new Map<string, SchemaNode>();
  private readonly dynamicAnchors: unknown[] = [];

  /** Registers a subschema's `$id` and anchors, and returns its node with the new base URI. */
  enter(outer: SchemaNode, { $id, $anchor, $dynamicAnchor }: JsonObject): SchemaNode {
    const id = typeof $id === 'string' ? addressOf($id, outer.base) : undefined;
    const node = { ...outer, base: id?.resource ?? outer.base };
    for (const name of ['', id?.fragment, $anchor, $dynamicAnchor]) {
      if (typeof name !== 'string') continue;
      const address = `${node.base}#${name}`;
      if (!this.nodes.has(address)) this.nodes.set(address, node);
    }
    if ($dynamicAnchor !== undefined) this.dynamicAnchors.push($dynamicAnchor);
    return node;
  }

  /** Finds the target of a `$ref` or `$dynamicRef`. */
  resolve({ value, path, base }: SchemaNode, dynamic: boolean): SchemaNode {
    const address = typeof value === 'string' ? addressOf(value, base) : undefined;
    const resource = address && this.nodes.get(`${address.resource}#`);
    if (!resource) throw invalidSchema(path, 'must point inside this schema, as "#/$defs/name" does');
    const { fragment } = address;
    // With a single candidate, a dynamic reference is an ordinary one.
    if (dynamic && this.dynamicAnchors.filter((name) => name === fragment).length > 1) {
      throw invalidSchema(path, 'could mean several subschemas; use $ref to name one');
    }
    const target = fragment.startsWith('/')
      ? { ...resource, ...resolvePointer(resource, fragment) }
      : this.nodes.get(`${address.resource}#${fragment}`);
    if (target?.value === undefined) throw invalidSchema(path, 'points at nothing in this schema');
    return target;
  }
}

const isAmong = <T extends string>(names: readonly T[], name: string): name is T =>
  names.some((known) => known === name);

const within = (node: SchemaNode, step: string | number, value: unknown): SchemaNode => ({
  ...node,
  value,
  path: pathTo(node.path, step),
});

class Reader {
  readonly faults: Fault[] = [];
  private readonly references = new References();
  private readonly links: { holder: Schema; node: SchemaNode; dynamic: boolean }[] = [];
  private readonly known = new Map<JsonObject, Schema>();
  private count = 0;

  read(outer: SchemaNode): Schema {
    const { value, path } = outer;
    if (!isObject(value)) {
      if (typeof value !== 'boolean') this.expect(outer, 'a schema: an object, true or false');
      return { ...this.blank(path), literal: value === true };
    }
    const known = this.known.get(value);
    if (known) return known;
    const schema = this.blank(path);
    this.known.set(value, schema);
    const dialect = dialectOf(value.$schema);
    const node = this.references.enter(dialect ? { ...outer, draft07: dialect === 'draft-07' } : outer, value);
    for (const keyword of keywordsOf(value, node.draft07)) this.take(schema, keyword, node);
    return schema;
  }

  /** Resolves references once all anchors are known. Reading a target may add more of them. */
  link(): void {
    for (const { holder, node, dynamic } of this.links) {
      const target = this.read(this.references.resolve(node, dynamic));
      if (holder.ref) (holder.allOf ??= []).push({ ...this.blank(node.path), ref: target });
      else holder.ref = target;
    }
  }

  private take(schema: Schema, [name, value, written]: Keyword, parent: SchemaNode): void {
    const node = within(parent, written, value);
    const form = ASSERTION_TYPES.get(name);
    if (form && !form.fits(value)) this.expect(node, form.expected);
    else if (form) schema.assertions[name] = value;
    else if (isAmong(SINGLE, name)) schema[name] = this.read(node);
    else if (isAmong(LISTED, name)) schema[name] = this.readList(node);
    else if (isAmong(NAMED, name)) schema[name] = this.readNamed(node);
    else if (name === '$defs' || name === 'definitions') this.readNamed(node);
    else if (name === '$ref' || name === '$dynamicRef')
      this.links.push({ holder: schema, node, dynamic: name !== '$ref' });
    else if (name === 'default') schema.default = value;
    else if ((name === 'title' || name === 'description') && typeof value === 'string') schema[name] = value;
  }

  private readList(node: SchemaNode): Schema[] {
    const items = isList(node.value) ? node.value : [];
    if (items.length === 0) this.expect(node, 'a list of one or more schemas');
    return items.map((item, index) => this.read(within(node, index, item)));
  }

  private readNamed(node: SchemaNode): Map<string, Schema> {
    if (!isObject(node.value)) this.expect(node, 'an object whose values are schemas');
    const entries = isObject(node.value) ? Object.entries(node.value) : [];
    return new Map(entries.map(([name, value]) => [name, this.read(within(node, name, value))]));
  }

  private blank(path: string): Schema {
    return { id: this.count++, path, assertions: {} };
  }

  private expect({ path }: SchemaNode, expected: string): void {
    this.faults.push({ path, message: `must be ${expected}` });
  }
}

/** Reads an `inputSchema` of bounded size and nesting, or refuses it. */
export function readSchema(document: JsonObject): Schema {
  if (document.$schema !== undefined && !dialectOf(document.$schema)) {
    throw invalidSchema('inputSchema.$schema', 'must name JSON Schema 2020-12 or draft-07, or be left out');
  }
  const reader = new Reader();
  const root = reader.read({ value: document, path: 'inputSchema', base: ROOT_BASE, draft07: true });
  if (reader.faults.length === 0) reader.link();
  if (reader.faults.length > 0) throw refusalOf('invalid_schema', reader.faults.slice(0, MAX_FAULTS));
  return root;
}
