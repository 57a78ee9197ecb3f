import type { JsonObject } from '#api';
import { type Contract, validatorOf } from './contract.js';
import { Converter } from './convert.js';
import { isList, isObject } from './json.js';
import { isOverwork } from './meter.js';
import { conjunctsOf, reachable, type Schema } from './schema.js';
import type { Validator } from './validator.js';

export interface Parameters {
  /** The schema's properties, then the keys that only `defaultParams` has. */
  declared: string[];
  required: string[];
  hasDefault: (name: string) => boolean;
}

/** Safe on a schema that has not been checked. */
export function declaredProperties({ properties }: JsonObject): string[] {
  return isObject(properties) ? Object.keys(properties) : [];
}

export function oncePerContract<T>(derive: (contract: Contract) => T): (contract: Contract) => T {
  const results = new WeakMap<Contract, T>();
  return (contract) => {
    let result = results.get(contract);
    if (result === undefined) results.set(contract, (result = derive(contract)));
    return result;
  };
}

/** A default as a call would use it. */
export function asDefault(
  value: unknown,
  property: Schema | undefined,
  validator: Validator,
  strict: boolean,
): unknown {
  return strict ? value : new Converter(validator).convert(value, property, 1);
}

/** A schema's own `default` is only a hint, so one that breaks the schema (often null) counts as none. */
function ownDefaultOf(property: Schema, validator: Validator, strict: boolean): unknown {
  const hint = reachable(property, conjunctsOf).find((schema) => schema.default !== undefined);
  try {
    const value = hint && asDefault(hint.default, property, validator, strict);
    return hint && validator.accepts(property, value) ? value : undefined;
  } catch (error) {
    if (isOverwork(error)) return undefined;
    throw error;
  }
}

export const defaultsOf = oncePerContract((contract): ReadonlyMap<string, unknown> => {
  const defaults = new Map<string, unknown>();
  // Compiling the schema is what takes time, and a list of skills would do it for each.
  const mayHaveOwn = JSON.stringify(contract.inputSchema).includes('"default"');
  if (!mayHaveOwn && Object.keys(contract.defaultParams).length === 0) return defaults;
  const validator = validatorOf(contract);
  const { properties } = validator.root;
  validator.metered(() => {
    for (const [name, value] of Object.entries(contract.defaultParams)) {
      defaults.set(name, asDefault(value, properties?.get(name), validator, contract.strict));
    }
    for (const [name, property] of properties ?? []) {
      const value = defaults.has(name) ? undefined : ownDefaultOf(property, validator, contract.strict);
      if (value !== undefined) defaults.set(name, value);
    }
  });
  return defaults;
});

export const parametersOf = oncePerContract((contract): Parameters => {
  const { inputSchema, defaultParams } = contract;
  return {
    declared: [...new Set([...declaredProperties(inputSchema), ...Object.keys(defaultParams)])],
    required: isList(inputSchema.required) ? [...new Set(inputSchema.required.map(String))] : [],
    hasDefault: (name) => defaultsOf(contract).has(name),
  };
});
