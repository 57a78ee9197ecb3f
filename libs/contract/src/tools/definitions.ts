import type { AnthropicTool, GeminiTool, JsonObject, OpenAiTool, ToolFormat, Tools } from '#api';
import { type Contract, rootOf } from '../contract.js';
import { type Input, inputsOf } from '../inputs.js';
import { isList, isObject } from '../json.js';
import { memoize } from '../schema.js';
import { plainKeyOf, toolNameOf } from './names.js';
import { SchemaWriter, TypedChoicesWriter } from './schema-writer.js';
import { ANTHROPIC_REQUEST_LIMITS, isStrictForOpenAi, strictCostForAnthropic } from './strict-rules.js';

/** The defaults that may be shown to an LLM, by parameter name. */
export type ShownDefaults = ReadonlyMap<string, unknown>;

function propertyOf({ always, sometimes }: Input, writer: SchemaWriter): JsonObject {
  const [keyword, schemas] = always.length > 0 ? ['allOf', always] : ['anyOf', sometimes];
  const written = schemas.map((schema) => writer.write(schema));
  return written.length > 1 ? { [keyword]: written } : (written[0] ?? {});
}

/** Providers accept only a plain object at the top, so rules across parameters are left out. */
function objectOf(contract: Contract, properties: [string, JsonObject][], required: string[], writer: SchemaWriter) {
  const { title, description, additionalProperties } = rootOf(contract);
  return {
    type: 'object',
    ...(title && { title }),
    ...(description && { description }),
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
    ...(additionalProperties?.literal === false && { additionalProperties: false }),
    ...writer.definitions(),
  };
}

/** Writes a tool's input schema, in which a parameter with a default is optional. */
function toolSchemaOf(
  contract: Contract,
  shown: ShownDefaults,
  keyOf = (name: string) => name,
  writer = new SchemaWriter(),
): JsonObject {
  const inputs = inputsOf(contract);
  const properties = inputs.map((input): [string, JsonObject] => [
    keyOf(input.name),
    { ...propertyOf(input, writer), ...(shown.has(input.name) && { default: shown.get(input.name) }) },
  ]);
  const required = inputs.filter(({ isRequired }) => isRequired).map(({ name }) => keyOf(name));
  return objectOf(contract, properties, required, writer);
}

// OpenAI's strict mode requires every property, so a default goes into the description. A parameter
// whose default may not be shown is left out, or the LLM would have to invent a value.
function strictOpenAiSchemaOf(contract: Contract, shown: ShownDefaults): JsonObject {
  const writer = new SchemaWriter();
  const inputs = inputsOf(contract).filter(({ name, isRequired }) => isRequired || shown.has(name));
  const properties = inputs.map((input): [string, JsonObject] => {
    const property = propertyOf(input, writer);
    if (!shown.has(input.name)) return [input.name, property];
    const sentences = [input.always[0]?.description, `Default: ${JSON.stringify(shown.get(input.name))}`];
    return [input.name, { ...property, description: sentences.filter(Boolean).join('\n') }];
  });
  return inOpenAiForm(objectOf(contract, properties, [], writer));
}

/** OpenAI's strict mode needs `properties` and `required` on every object, and a lone `$ref`. */
function inOpenAiForm({ $ref, ...schema }: JsonObject): JsonObject {
  if ($ref !== undefined) return Object.keys(schema).length > 0 ? { ...schema, anyOf: [{ $ref }] } : { $ref };
  const inner = (value: unknown) => (isObject(value) ? inOpenAiForm(value) : value);
  const each = (named: unknown) =>
    Object.fromEntries(Object.entries(isObject(named) ? named : {}).map(([name, value]) => [name, inner(value)]));
  if (schema.additionalProperties === false) {
    const properties = each(schema.properties);
    Object.assign(schema, { properties, required: Object.keys(properties) });
  }
  if (schema.items) schema.items = inner(schema.items);
  if (schema.$defs) schema.$defs = each(schema.$defs);
  if (isList(schema.anyOf)) schema.anyOf = schema.anyOf.map(inner);
  return schema;
}

/** Azure OpenAI refuses the whole request if one description is longer than this. */
const OPENAI_MAX_DESCRIPTION_LENGTH = 1024;

/** A skill offered as a tool. Work is cached for each object, so it must never be mutated. */
export interface OfferedSkill {
  slug: string;
  description: string;
  contract: Contract;
  shownDefaults: ShownDefaults;
}

const headOf = ({ slug, description }: OfferedSkill) => ({ name: toolNameOf(slug), description });

const forAnthropic = memoize((skill: OfferedSkill) => {
  const { contract, shownDefaults } = skill;
  const defaulted = inputsOf(contract).filter(({ isRequired }) => !isRequired).length;
  const cost = contract.strict ? strictCostForAnthropic(rootOf(contract), defaulted) : undefined;
  const writer = cost ? new TypedChoicesWriter() : new SchemaWriter();
  return { tool: { ...headOf(skill), input_schema: toolSchemaOf(contract, shownDefaults, plainKeyOf, writer) }, cost };
});

/** Marks tools as `strict` in order, until Anthropic's limits for one request are used up. */
function anthropicTools(skills: OfferedSkill[]): AnthropicTool[] {
  const left = { ...ANTHROPIC_REQUEST_LIMITS };
  const limits = ['tools', 'optional', 'unions'] as const;
  return skills.map(forAnthropic).map(({ tool, cost }) => {
    if (!cost || limits.some((limit) => cost[limit] > left[limit])) return tool;
    for (const limit of limits) left[limit] -= cost[limit];
    return { ...tool, strict: true };
  });
}

/** Cuts a text to `maxLength` UTF-16 units, without splitting a surrogate pair. */
function shortened(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength - 1).replace(/\p{Surrogate}$/u, '')}…`;
}

const forOpenAi = memoize((skill: OfferedSkill): OpenAiTool => {
  const { contract, shownDefaults } = skill;
  const rest =
    contract.strict && isStrictForOpenAi(rootOf(contract))
      ? { parameters: strictOpenAiSchemaOf(contract, shownDefaults), strict: true as const }
      : { parameters: toolSchemaOf(contract, shownDefaults) };
  const description = shortened(skill.description, OPENAI_MAX_DESCRIPTION_LENGTH);
  return { type: 'function', function: { ...headOf(skill), description, ...rest } };
});

const forGemini = memoize((skill: OfferedSkill): GeminiTool => ({
  ...headOf(skill),
  parametersJsonSchema: toolSchemaOf(skill.contract, skill.shownDefaults),
}));

const FORMATS: { [F in ToolFormat]: (skills: OfferedSkill[]) => Tools[F][] } = {
  anthropic: anthropicTools,
  openai: (skills) => skills.map(forOpenAi),
  gemini: (skills) => skills.map(forGemini),
};

/** Writes one tool definition for each skill, in a provider's format and in the skills' order. */
export const toolsOf = <F extends ToolFormat>(skills: OfferedSkill[], format: F): Tools[F][] => FORMATS[format](skills);
