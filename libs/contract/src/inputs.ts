import { type Contract, parametersOf, rootOf } from './contract.js';
import { combinedIn, conjunctsOf, memoize, reachable, type Schema, typesOf } from './schema.js';

/** One parameter, for a client that takes a flat list of them. */
export interface Input {
  name: string;
  /** The schemas that the parameter's value must always fit. */
  always: Schema[];
  /** The schemas that only some top-level branches, such as those of `anyOf`, give it. */
  sometimes: Schema[];
  /** The schema requires it, and it has no default. */
  isRequired: boolean;
}

const branchesOf = (schema: Schema): Schema[] => [
  ...combinedIn(schema),
  ...[schema.then, schema.else].filter((branch) => branch !== undefined),
  ...(schema.dependentSchemas?.values() ?? []),
];

/** Lists the parameters in order, with those that a top-level `$ref` or branch adds. */
export const inputsOf = memoize((contract: Contract): Input[] => {
  const root = rootOf(contract);
  const certain = new Set(reachable(root, conjunctsOf));
  const inputs = new Map<string, Input>();
  const inputOf = (name: string) => {
    const input = inputs.get(name) ?? { name, always: [], sometimes: [], isRequired: false };
    inputs.set(name, input);
    return input;
  };
  for (const schema of reachable(root, branchesOf)) {
    const isCertain = certain.has(schema);
    for (const [name, property] of schema.properties ?? []) {
      inputOf(name)[isCertain ? 'always' : 'sometimes'].push(property);
    }
    for (const name of schema.assertions.required ?? []) {
      inputOf(name).isRequired ||= isCertain && !parametersOf(contract).hasDefault(name);
    }
  }
  return [...inputs.values()];
});

/** A parameter for a client that sends every value as text. */
export interface TextArgument {
  name: string;
  description: string | undefined;
  /** This is false if the parameter has a default, even if the schema requires it. */
  required: boolean;
  /** The values that its schema lists, as a user would type them. */
  choices: string[];
}

function choicesOf(schema: Schema): unknown[] {
  const { enum: listed, const: only, type } = schema.assertions;
  if (listed) return listed;
  if (only !== undefined) return [only];
  return [type].flat().includes('boolean') ? [true, false] : [];
}

function argumentOf({ name, always, sometimes, isRequired }: Input): TextArgument {
  const schemas = (always.length > 0 ? always : sometimes).flatMap((schema) => reachable(schema, combinedIn));
  const values = schemas.flatMap((schema) => (typesOf(schema).length > 0 ? choicesOf(schema) : []));
  const texts = values
    .filter((value) => value !== null)
    .map((value) => (typeof value === 'string' ? value : JSON.stringify(value)));
  const description = schemas.find((schema) => schema.description)?.description;
  return { name, description, required: isRequired, choices: [...new Set(texts)] };
}

/** Lists required arguments first, in the slash command's order: some clients go by position. */
export const textArgumentsOf = memoize((contract: Contract): TextArgument[] => {
  const { required } = parametersOf(contract);
  const places = new Map(required.map((name, place) => [name, place]));
  const placeOf = ({ name }: TextArgument) => places.get(name) ?? required.length;
  return inputsOf(contract)
    .map(argumentOf)
    .sort((a, b) => Number(b.required) - Number(a.required) || placeOf(a) - placeOf(b));
});
