import type { JsonObject, SkillContent } from '#client';
import { type Draft, isObject, propertiesOf, requiredOf } from './draft.js';

export interface Parameter {
  name: string;
  schema: JsonObject;
  /** The JSON Schema type, or '' unless the schema names exactly one. */
  type: string;
  description: string;
  isRequired: boolean;
  defaultValue: unknown;
}

export function parametersOf(skill: Pick<SkillContent, 'inputSchema' | 'defaultParams'>): Parameter[] {
  const { inputSchema, defaultParams } = skill;
  return Object.entries(propertiesOf(inputSchema)).map(([name, value]) => {
    const schema = isObject(value) ? value : {};
    return {
      name,
      schema,
      type: typeof schema.type === 'string' ? schema.type : '',
      description: typeof schema.description === 'string' ? schema.description : '',
      isRequired: requiredOf(inputSchema).includes(name),
      defaultValue: Object.hasOwn(defaultParams, name) ? defaultParams[name] : schema.default,
    };
  });
}

export const textOf = (value: unknown): string =>
  typeof value === 'string' ? value : value === undefined ? '' : JSON.stringify(value);

/** Parses text as the parameter's type. Invalid text stays a string, for the server to report. */
export function valueOf(text: string, { type, schema }: Pick<Parameter, 'type' | 'schema'>): unknown {
  const choices: unknown[] = Array.isArray(schema.enum) ? schema.enum : [];
  if (type === 'string' || choices.includes(text)) return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** An example value, so that a preview compiles before a required parameter is filled in. */
export function sampleValueFor({ name, type, schema }: Parameter): unknown {
  const listed = [schema.examples, schema.enum].find(Array.isArray) as unknown[] | undefined;
  const number = schema.minimum ?? 1;
  const byType: JsonObject = { number, integer: number, boolean: false, array: [], object: {} };
  return listed?.[0] ?? byType[type] ?? `‹${name}›`;
}

/** Copies `object` with `key` set in place. An undefined value removes the key. */
const withKey = (object: JsonObject, key: string, value: unknown): JsonObject =>
  Object.fromEntries(Object.entries({ ...object, [key]: value }).filter(([, each]) => each !== undefined));

function withProperty(draft: Draft, name: string, schema: JsonObject | undefined): Draft {
  const properties = withKey(propertiesOf(draft.inputSchema), name, schema);
  return { ...draft, inputSchema: { ...draft.inputSchema, properties } };
}

export const withDescription = (draft: Draft, { name, schema }: Parameter, text: string): Draft =>
  withProperty(draft, name, withKey(schema, 'description', text || undefined));

export function withType(draft: Draft, { name, schema, defaultValue }: Parameter, type: string): Draft {
  const typed = withProperty(draft, name, withKey(schema, 'type', type || undefined));
  if (!Object.hasOwn(draft.defaultParams, name)) return typed;
  return {
    ...typed,
    defaultParams: withKey(draft.defaultParams, name, valueOf(textOf(defaultValue), { type, schema })),
  };
}

export function withRequired(draft: Draft, { name }: Parameter, isRequired: boolean): Draft {
  const required = [...requiredOf(draft.inputSchema).filter((each) => each !== name), ...(isRequired ? [name] : [])];
  return { ...draft, inputSchema: withKey(draft.inputSchema, 'required', required.length > 0 ? required : undefined) };
}

/** A parameter with a default need not be given, so it stops being required. */
export function withDefault(draft: Draft, parameter: Parameter, text: string): Draft {
  const { name, schema } = parameter;
  const defaultParams = withKey(draft.defaultParams, name, text === '' ? undefined : valueOf(text, parameter));
  const changed = { ...withProperty(draft, name, withKey(schema, 'default', undefined)), defaultParams };
  return text === '' || draft.strict ? changed : withRequired(changed, parameter, false);
}

export function withoutParameter(draft: Draft, parameter: Parameter): Draft {
  const rest = withRequired(withProperty(draft, parameter.name, undefined), parameter, false);
  return { ...rest, defaultParams: withKey(draft.defaultParams, parameter.name, undefined) };
}

export function withStrictness(draft: Draft, strict: boolean): Draft {
  if (!strict) return { ...draft, strict };
  const required = [...new Set([...requiredOf(draft.inputSchema), ...Object.keys(propertiesOf(draft.inputSchema))])];
  return { ...draft, strict, inputSchema: { ...draft.inputSchema, required, additionalProperties: false } };
}
