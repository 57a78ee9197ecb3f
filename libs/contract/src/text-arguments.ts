import type { Contract } from './contract.js';
import { type Input, inputsOf } from './inputs.js';
import { oncePerContract, parametersOf } from './parameters.js';
import { conjunctsOf, reachable, type Schema, typesOf, unionsOf } from './schema.js';

/** A parameter for a client that sends every value as text. */
export interface TextArgument {
  name: string;
  description: string | undefined;
  /** False if it has a default. */
  required: boolean;
  /** The values that its schema spells out, as they would be typed. */
  choices: string[];
}

function spelledOutBy(schema: Schema): unknown[] {
  const { enum: listed, const: only, type } = schema.assertions;
  if (listed) return listed;
  if (only !== undefined) return [only];
  return [type].flat().includes('boolean') ? [true, false] : [];
}

function argumentOf({ name, always, sometimes, isDemanded }: Input): TextArgument {
  const schemas = (always.length > 0 ? always : sometimes).flatMap((schema) =>
    reachable(schema, (each) => [...conjunctsOf(each), ...unionsOf(each).flat()]),
  );
  const values = schemas.flatMap((schema) => (typesOf(schema).length > 0 ? spelledOutBy(schema) : []));
  const texts = values
    .filter((value) => value !== null)
    .map((value) => (typeof value === 'string' ? value : JSON.stringify(value)));
  const description = schemas.find((schema) => schema.description)?.description;
  return { name, description, required: isDemanded, choices: [...new Set(texts)] };
}

/** Required ones first, in the order in which a slash command's text fills them: some clients fill by position too. */
export const textArgumentsOf = oncePerContract((contract: Contract): TextArgument[] => {
  const { required } = parametersOf(contract);
  const places = new Map(required.map((name, place) => [name, place]));
  const placeOf = ({ name }: TextArgument) => places.get(name) ?? required.length;
  return inputsOf(contract)
    .map(argumentOf)
    .sort((a, b) => Number(b.required) - Number(a.required) || placeOf(a) - placeOf(b));
});
