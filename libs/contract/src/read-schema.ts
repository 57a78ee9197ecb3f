import { type Fault, type JsonObject, refusalOf } from '#api';
import { dialectOf, type Keyword, keywordsOf } from './draft-07.js';
import { MAX_FAULTS } from './max-faults.js';
import { isList, isObject } from './json.js';
import { ASSERTION_FORMS } from './keywords.js';
import { pathTo } from './path.js';
import { References, ROOT_BASE, type Site } from './references.js';
import { invalidSchema, LISTED, NAMED, type Schema, SINGLE } from './schema.js';

const isAmong = <T extends string>(names: readonly T[], name: string): name is T =>
  names.some((known) => known === name);

const within = (site: Site, step: string | number, value: unknown): Site => ({
  ...site,
  value,
  path: pathTo(site.path, step),
});

class Reader {
  readonly faults: Fault[] = [];
  private readonly references = new References();
  private readonly links: { holder: Schema; site: Site; dynamic: boolean }[] = [];
  private readonly known = new Map<JsonObject, Schema>();
  private count = 0;

  read(outer: Site): Schema {
    const { value, path } = outer;
    if (!isObject(value)) {
      if (typeof value !== 'boolean') this.expect(outer, 'a schema: an object, true or false');
      return { ...this.blank(path), verdict: value === true };
    }
    const known = this.known.get(value);
    if (known) return known;
    const schema = this.blank(path);
    this.known.set(value, schema);
    const dialect = dialectOf(value.$schema);
    const site = this.references.enter(dialect ? { ...outer, draft07: dialect === 'draft-07' } : outer, value);
    for (const keyword of keywordsOf(value, site.draft07)) this.take(schema, keyword, site);
    return schema;
  }

  /** Runs once every anchor is known. A target under an unknown keyword is first read here, and may add links. */
  link(): void {
    for (const { holder, site, dynamic } of this.links) {
      const target = this.read(this.references.resolve(site, dynamic));
      if (holder.ref) (holder.allOf ??= []).push({ ...this.blank(site.path), ref: target });
      else holder.ref = target;
    }
  }

  private take(schema: Schema, [name, value, written]: Keyword, parent: Site): void {
    const site = within(parent, written, value);
    const form = ASSERTION_FORMS.get(name);
    if (form && !form.fits(value)) this.expect(site, form.expected);
    else if (form) schema.assertions[name] = value;
    else if (isAmong(SINGLE, name)) schema[name] = this.read(site);
    else if (isAmong(LISTED, name)) schema[name] = this.readList(site);
    else if (isAmong(NAMED, name)) schema[name] = this.readNamed(site);
    else if (name === '$defs' || name === 'definitions') this.readNamed(site);
    else if (name === '$ref' || name === '$dynamicRef')
      this.links.push({ holder: schema, site, dynamic: name !== '$ref' });
    else if (name === 'default') schema.default = value;
    else if ((name === 'title' || name === 'description') && typeof value === 'string') schema[name] = value;
  }

  private readList(site: Site): Schema[] {
    const items = isList(site.value) ? site.value : [];
    if (items.length === 0) this.expect(site, 'a list of one or more schemas');
    return items.map((item, index) => this.read(within(site, index, item)));
  }

  private readNamed(site: Site): Map<string, Schema> {
    if (!isObject(site.value)) this.expect(site, 'an object whose values are schemas');
    const entries = isObject(site.value) ? Object.entries(site.value) : [];
    return new Map(entries.map(([name, value]) => [name, this.read(within(site, name, value))]));
  }

  private blank(path: string): Schema {
    return { id: this.count++, path, assertions: {} };
  }

  private expect({ path }: Site, expected: string): void {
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
