import { type Contract, rootOf } from './contract.js';
import { oncePerContract, parametersOf } from './parameters.js';
import { conjunctsOf, reachable, type Schema, unionsOf } from './schema.js';

/** One parameter, for a client that takes a flat list of them. */
export interface Input {
  name: string;
  /** A value must fit all of these. */
  always: Schema[];
  /** What the branches of the schema's top level say of it. */
  sometimes: Schema[];
  /** Required, and without a default. */
  isDemanded: boolean;
}

const possibleOf = (schema: Schema): Schema[] => [
  ...conjunctsOf(schema),
  ...unionsOf(schema).flat(),
  ...[schema.then, schema.else].filter((branch) => branch !== undefined),
  ...(schema.dependentSchemas?.values() ?? []),
];

/** In declared order, with those that a top-level `$ref`, `allOf` or branch adds. */
export const inputsOf = oncePerContract((contract: Contract): Input[] => {
  const root = rootOf(contract);
  const certain = new Set(reachable(root, conjunctsOf));
  const inputs = new Map<string, Input>();
  const inputOf = (name: string) => {
    const input = inputs.get(name) ?? { name, always: [], sometimes: [], isDemanded: false };
    inputs.set(name, input);
    return input;
  };
  for (const schema of reachable(root, possibleOf)) {
    const isCertain = certain.has(schema);
    for (const [name, property] of schema.properties ?? []) {
      inputOf(name)[isCertain ? 'always' : 'sometimes'].push(property);
    }
    for (const name of schema.assertions.required ?? []) {
      inputOf(name).isDemanded ||= isCertain && !parametersOf(contract).hasDefault(name);
    }
  }
  return [...inputs.values()];
});
