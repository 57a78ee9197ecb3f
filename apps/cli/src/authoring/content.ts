import { isDeepStrictEqual } from 'node:util';
import type { JsonObject, SkillPatch } from '#client';
import { escapeTemplate } from '#template';
import { messageOf } from '#server/config';
import { readText } from '../files/read-text.js';
import { Failure } from '../terminal/output.js';
import type { ContentFlags } from './flags.js';
import { hasInferredSchema, inferSchema, type TemplateFields } from './infer-schema.js';
import { isObject, propertiesOf, withDescription } from './parameters.js';

const PLAIN_INPUT_DESCRIPTION = 'The text typed after the command';

/** The server's defaults for a new skill. */
const BLANK: TemplateFields = {
  template: '',
  inputSchema: { type: 'object', properties: {} },
  defaultParams: {},
  strict: false,
};

/** The patch that the flags make to `current`. A field that they leave as it is stays undefined. */
export async function contentChanges(
  flags: ContentFlags,
  current: TemplateFields & { tags?: string[] } = BLANK,
): Promise<SkillPatch> {
  const next = await applyFlags(flags, current);
  const changed = <K extends keyof TemplateFields>(field: K) =>
    isDeepStrictEqual(next[field], current[field]) ? undefined : next[field];
  return {
    template: changed('template'),
    inputSchema: changed('inputSchema'),
    defaultParams: changed('defaultParams'),
    strict: changed('strict'),
    name: flags.name,
    description: flags.description,
    tags: updatedTags(flags, current.tags),
    note: flags.note,
    allowSecrets: flags.allowSecrets,
  };
}

function updatedTags({ tag, unsetTag }: ContentFlags, current: string[] = []): string[] | undefined {
  if (tag === undefined && unsetTag === undefined) return undefined;
  const tagsOf = (given: string[] = []) =>
    given.flatMap((it) => it.split(',')).map((it) => it.trim().toLowerCase().normalize());
  const tags = new Set(current);
  for (const name of tagsOf(unsetTag))
    if (!tags.delete(name)) throw new Failure(`--unset-tag: there is no tag "${name}".`);
  return [...new Set([...tags, ...tagsOf(tag)])];
}

async function applyFlags(flags: ContentFlags, current: TemplateFields): Promise<TemplateFields> {
  const schema = await givenSchema(flags);
  const template = (await givenTemplate(flags)) ?? current.template;
  const strict = flags.strict ?? current.strict;
  const defaultParams = updatedDefaults(flags, current.defaultParams, schema ?? current.inputSchema);
  let inputSchema = schema ?? updatedSchema(flags, current, { ...current, template, defaultParams, strict });

  const properties = propertiesOf(inputSchema);
  for (const [name] of [...(flags.default ?? []), ...(flags.param ?? [])]) {
    if (properties.has(name)) continue;
    throw new Failure(`The skill has no parameter "${name}". It has: ${[...properties.keys()].join(', ') || 'none'}.`);
  }
  for (const [name, description] of flags.param ?? []) inputSchema = withDescription(inputSchema, name, description);

  const earlier = propertiesOf(current.inputSchema);
  const kept = Object.entries(defaultParams).filter(([name]) => properties.has(name) || !earlier.has(name));
  return { template, strict, inputSchema, defaultParams: Object.fromEntries(kept) };
}

/** An inferred schema is inferred again. A hand-written one is kept, unless `--plain` is given. */
function updatedSchema({ plain }: ContentFlags, current: TemplateFields, next: TemplateFields): JsonObject {
  if (!plain && !hasInferredSchema(current)) return current.inputSchema;
  const inferred = inferSchema(next);
  if (!plain) return isDeepStrictEqual(inferred, inferSchema(current)) ? current.inputSchema : inferred;
  const described = propertiesOf(inferred).get('input')?.description !== undefined;
  return described ? inferred : withDescription(inferred, 'input', PLAIN_INPUT_DESCRIPTION);
}

function updatedDefaults(flags: ContentFlags, current: JsonObject, schema: JsonObject): JsonObject {
  const defaults = new Map(Object.entries(current));
  if (flags.plain && !defaults.has('input')) defaults.set('input', '');
  for (const name of flags.unsetDefault ?? []) {
    if (!defaults.delete(name)) throw new Failure(`--unset-default: "${name}" has no default.`);
  }
  for (const [name, text] of flags.default ?? [])
    defaults.set(name, parseDefault(text, propertiesOf(schema).get(name)));
  return Object.fromEntries(defaults);
}

/** A default is text, or JSON if its parameter's type is not string. The server validates it. */
function parseDefault(text: string, property: JsonObject = {}): unknown {
  if ([property.type ?? 'string'].flat().includes('string')) return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

async function givenTemplate({ template, file, plain }: ContentFlags): Promise<string | undefined> {
  const text = file === undefined ? template : await readText(file);
  if (text === undefined) {
    if (plain) throw new Failure('--plain goes with --file or --template.');
    return undefined;
  }
  if (text.trim() === '') throw new Failure('The template is empty.');
  return plain ? `${escapeTemplate(text.trimEnd())}\n\n{{input}}` : text;
}

async function givenSchema({ schema: source, file }: ContentFlags): Promise<JsonObject | undefined> {
  if (source === undefined) return undefined;
  if (source === '-' && file === '-') throw new Failure('Only one of --file and --schema can be standard input.');
  const inline = source.trimStart().startsWith('{');
  const text = inline ? source : await readText(source);
  const name = inline || source === '-' ? '--schema' : source;
  let schema: unknown;
  try {
    schema = JSON.parse(text);
  } catch (error) {
    throw new Failure(`${name} is not valid JSON: ${messageOf(error)}`);
  }
  if (isObject(schema)) return schema;
  throw new Failure(`${name} must be a JSON object, such as {"type": "object", "properties": {}}.`);
}
