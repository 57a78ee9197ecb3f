// Edits of a draft's parameters. Each changes what it names, and leaves the rest of the schema as it is written.
import type { JsonObject } from '#client';
import { placeholdersOf } from '#template';
import { type Draft, propertiesOf, requiredOf } from './draft.js';
import { type Parameter, parametersOf, textOf, textParameterOf, valueOf } from './parameters.js';

/** The schema of a parameter that only the template mentions. */
export const INFERRED: JsonObject = { type: 'string' };

/** Copies `object` with `key` set in place. An undefined value removes the key. */
const withKey = (object: JsonObject, key: string, value: unknown): JsonObject =>
  Object.fromEntries(Object.entries({ ...object, [key]: value }).filter(([, each]) => each !== undefined));

const withKeyword = (draft: Draft, keyword: string, value: unknown): Draft => ({
  ...draft,
  inputSchema: withKey(draft.inputSchema, keyword, value),
});

const withProperty = (draft: Draft, name: string, schema: JsonObject | undefined): Draft =>
  withKeyword(draft, 'properties', withKey(propertiesOf(draft.inputSchema), name, schema));

export function withRequiredList(draft: Draft, names: unknown[]): Draft {
  const required = [...new Set(names)];
  if (JSON.stringify(required) === JSON.stringify(requiredOf(draft.inputSchema))) return draft;
  return withKeyword(draft, 'required', required.length > 0 ? required : undefined);
}

export function withRequired(draft: Draft, name: string, isRequired: boolean): Draft {
  const required = requiredOf(draft.inputSchema);
  return withRequiredList(draft, isRequired ? [...required, name] : required.filter((each) => each !== name));
}

/** Adds a required string parameter for each placeholder that lacks one, starting with `input`. */
export function withInferredParameters(draft: Draft): Draft {
  const declared = propertiesOf(draft.inputSchema);
  const added = placeholdersOf(draft.template).filter((name) => !Object.hasOwn(declared, name));
  if (added.length === 0) return draft;
  added.sort((a, b) => Number(b === 'input') - Number(a === 'input'));
  const properties = { ...declared, ...Object.fromEntries(added.map((name) => [name, INFERRED])) };
  return withRequiredList(withKeyword(draft, 'properties', properties), [...requiredOf(draft.inputSchema), ...added]);
}

export const withDescription = (draft: Draft, { name, schema }: Parameter, text: string): Draft =>
  withProperty(draft, name, withKey(schema, 'description', text || undefined));

export const withChoices = (draft: Draft, { name, schema }: Parameter, choices: unknown[]): Draft =>
  withProperty(draft, name, withKey(schema, 'enum', choices.length > 0 ? choices : undefined));

/** Reads the default again as the new type, and replaces the choices. */
export function withType(draft: Draft, parameter: Parameter, type: string, choices: unknown[] | undefined): Draft {
  const { name, schema, defaultValue } = parameter;
  const retyped = (value: unknown) => valueOf(textOf(value), { type });
  const keywords = withKey(withKey(schema, 'type', type || undefined), 'enum', choices?.map(retyped));
  if (defaultValue === undefined) return withProperty(draft, name, keywords);
  return withDefault(draft, { ...parameter, schema: keywords }, retyped(defaultValue));
}

/** The value goes into `defaultParams`, since the server reports a default that does not fit only there. */
export const withDefault = (draft: Draft, { name, schema }: Parameter, value: unknown): Draft => ({
  ...withProperty(draft, name, withKey(schema, 'default', undefined)),
  defaultParams: withKey(draft.defaultParams, name, value),
});

export const withoutParameter = (draft: Draft, name: string): Draft => ({
  ...withRequired(withProperty(draft, name, undefined), name, false),
  defaultParams: withKey(draft.defaultParams, name, undefined),
});

/** Maps each old name to its new one. */
export type Renames = ReadonlyMap<string, string>;

export const renamed = <Name>(name: Name, renames: Renames): Name | string =>
  typeof name === 'string' ? (renames.get(name) ?? name) : name;

/** Renames parameters, each of which keeps its settings and its position. The template is left alone. */
export function withRenames(draft: Draft, renames: Renames): Draft {
  if (renames.size === 0) return draft;
  const rekeyed = (object: JsonObject) =>
    Object.fromEntries(Object.entries(object).map(([name, value]) => [renamed(name, renames), value]));
  const required = requiredOf(draft.inputSchema).map((name) => renamed(name, renames));
  return {
    ...withRequiredList(withKeyword(draft, 'properties', rekeyed(propertiesOf(draft.inputSchema))), required),
    defaultParams: rekeyed(draft.defaultParams),
  };
}

/** Gives a strict draft the schema that the server demands of it. */
export function withStrictSchema(draft: Draft): Draft {
  if (!draft.strict) return draft;
  const all = [...requiredOf(draft.inputSchema), ...Object.keys(propertiesOf(draft.inputSchema))];
  return withKeyword(withRequiredList(draft, all), 'additionalProperties', false);
}

/**
 * Arranges the schema so that the text after `/slug` fills `name`. It returns the draft unchanged if
 * that would force callers to give a parameter that is optional now.
 */
export function withTextParameter(draft: Draft, name: string | undefined): Draft {
  const parameter = parametersOf(draft).find((it) => it.name === name);
  if (parameter === undefined) return draft;
  const properties = { [parameter.name]: undefined, ...propertiesOf(draft.inputSchema) };
  const arrangements = [draft, withKeyword(draft, 'properties', properties)];
  if (parameter.isRequired || parameter.defaultValue !== undefined) {
    arrangements.push(withRequiredList(draft, [name, ...requiredOf(draft.inputSchema)]));
  }
  return arrangements.find((it) => textParameterOf(it) === name) ?? draft;
}
