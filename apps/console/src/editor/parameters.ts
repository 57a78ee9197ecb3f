import type { JsonObject, SkillContent } from '#client';
import { bindSlashText } from '#template';
import { isObject, propertiesOf, requiredOf } from './draft.js';

type Signature = Pick<SkillContent, 'inputSchema' | 'defaultParams'>;

export interface Parameter {
  name: string;
  schema: JsonObject;
  /** The JSON Schema type, or '' unless the schema names exactly one. */
  type: string;
  description: string;
  /** The only values that it takes, if the schema lists them. */
  choices: unknown[] | undefined;
  isRequired: boolean;
  defaultValue: unknown;
}

export function parametersOf({ inputSchema, defaultParams }: Signature): Parameter[] {
  return Object.entries(propertiesOf(inputSchema)).map(([name, value]) => {
    const schema = isObject(value) ? value : {};
    return {
      name,
      schema,
      type: typeof schema.type === 'string' ? schema.type : '',
      description: typeof schema.description === 'string' ? schema.description : '',
      choices: Array.isArray(schema.enum) ? schema.enum : undefined,
      isRequired: requiredOf(inputSchema).includes(name),
      defaultValue: Object.hasOwn(defaultParams, name) ? defaultParams[name] : schema.default,
    };
  });
}

/** Assigns the text after `/slug` to parameters, by the server's own rule. */
export function bindText(skill: Signature, text: string) {
  const parameters = parametersOf(skill);
  return bindSlashText(text, {
    declared: [...new Set([...parameters.map(({ name }) => name), ...Object.keys(skill.defaultParams)])],
    required: requiredOf(skill.inputSchema).map(String),
    hasDefault: (name) => parameters.some((it) => it.name === name && it.defaultValue !== undefined),
  });
}

/** The name of the parameter that the text after `/slug` fills. */
export function textParameterOf(skill: Signature): string | undefined {
  const binding = bindText(skill, 'text');
  return 'params' in binding ? Object.keys(binding.params)[0] : undefined;
}

export const textOf = (value: unknown): string =>
  typeof value === 'string' ? value : value === undefined ? '' : JSON.stringify(value);

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|\d[\d.]*(?:e[+-]?\d+)?/gi;

const digitsOf = (number: string) => number.replace(/e.*|\./gi, '').replace(/^0+|(?<!0)0+$/g, '');

/** Finds a number in a JSON text that would lose digits if the text were parsed. */
export const roundedNumberIn = (json: string): string | undefined =>
  json.match(STRING_OR_NUMBER)?.find((token) => !token.startsWith('"') && digitsOf(token) !== digitsOf(String(+token)));

/** Whether a schema's `type`, which may be a list, allows a value. */
export function fitsType(value: unknown, { type }: JsonObject): boolean {
  const own = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
  return [type ?? own].flat().some((it) => it === own || (it === 'integer' && Number.isInteger(value)));
}

/** Parses text as a schema's type. Text that does not fit, or would be rounded, stays a string for the server to report. */
export function valueOf(text: string, schema: JsonObject): unknown {
  if (schema.type === 'string' || [schema.enum].flat().includes(text) || roundedNumberIn(text)) return text;
  try {
    const value: unknown = JSON.parse(text);
    return fitsType(value, schema) ? value : text;
  } catch {
    return text;
  }
}

/** Says why `text` cannot be the value of a parameter, if a number in it is too long. */
export function roundingOf(text: string, { type }: Parameter): string | undefined {
  const number = ['string', 'boolean', ''].includes(type) ? undefined : roundedNumberIn(text);
  return number && `${number} has too many digits for a number, and would be rounded. The type string keeps them all.`;
}
