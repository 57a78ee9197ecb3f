import { isDeepStrictEqual } from 'node:util';
import type { JsonObject, SkillPatch } from '#client';
import { Failure } from '../terminal/failure.js';
import type { ContentFlags } from './flags.js';
import { type Contract, hasInferredSchema, inferSchema } from './infer-schema.js';
import { propertiesOf, withDescription } from './schema.js';
import { givenSchema, givenTemplate } from './sources.js';

const PLAIN_INPUT_DESCRIPTION = 'The text typed after the command';

/** What the server assumes of a new skill. */
const BLANK: Contract = {
  template: '',
  inputSchema: { type: 'object', properties: {} },
  defaultParams: {},
  strict: false,
};

/** The fields of `current` that the flags change; the others are undefined. */
export async function contentChanges(flags: ContentFlags, current = BLANK): Promise<SkillPatch> {
  const next = await revised(flags, current);
  const changed = <K extends keyof Contract>(field: K) =>
    isDeepStrictEqual(next[field], current[field]) ? undefined : next[field];
  return {
    template: changed('template'),
    inputSchema: changed('inputSchema'),
    defaultParams: changed('defaultParams'),
    strict: changed('strict'),
    name: flags.name,
    description: flags.description,
    note: flags.note,
    allowSecrets: flags.allowSecrets,
  };
}

async function revised(flags: ContentFlags, current: Contract): Promise<Contract> {
  const schema = await givenSchema(flags);
  const template = (await givenTemplate(flags)) ?? current.template;
  const strict = flags.strict ?? current.strict;
  const defaultParams = revisedDefaults(flags, current.defaultParams, schema ?? current.inputSchema);
  let inputSchema = schema ?? followingSchema(flags, current, { ...current, template, defaultParams, strict });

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

/** A schema that was inferred follows the change. One that someone wrote stays, unless the whole skill turns plain. */
function followingSchema({ plain }: ContentFlags, current: Contract, next: Contract): JsonObject {
  if (!plain && !hasInferredSchema(current)) return current.inputSchema;
  const inferred = inferSchema(next);
  if (!plain) return isDeepStrictEqual(inferred, inferSchema(current)) ? current.inputSchema : inferred;
  const described = propertiesOf(inferred).get('input')?.description !== undefined;
  return described ? inferred : withDescription(inferred, 'input', PLAIN_INPUT_DESCRIPTION);
}

function revisedDefaults(flags: ContentFlags, current: JsonObject, schema: JsonObject): JsonObject {
  const defaults = new Map(Object.entries(current));
  if (flags.plain && !defaults.has('input')) defaults.set('input', '');
  for (const name of flags.unsetDefault ?? []) {
    if (!defaults.delete(name)) throw new Failure(`--unset-default: "${name}" has no default.`);
  }
  for (const [name, text] of flags.default ?? []) defaults.set(name, typed(text, propertiesOf(schema).get(name)));
  return Object.fromEntries(defaults);
}

/** A default is text, unless its parameter takes none: then it is JSON. The server judges whether it fits. */
function typed(text: string, property: JsonObject = {}): unknown {
  if ([property.type ?? 'string'].flat().includes('string')) return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
