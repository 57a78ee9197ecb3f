import { type Fault, type JsonObject, refusalOf } from '#api';
import { convertDefault, type Contract, parametersOf, validatorOf } from './contract.js';
import { holdsRoundedNumber, ROUNDED } from './decimal.js';
import { faultsOf } from './faults.js';
import { jsonFaultOf, isObject, pathTo } from './json.js';
import { invalidSchema, MAX_FAULTS, type Schema, typesOf } from './schema.js';
import type { Validator } from './validator.js';
import { isOverBudget } from './workload.js';

const MAX_SCHEMA_BYTES = 64 * 1024;
const MAX_DEFAULTS_BYTES = 512 * 1024;

function checkBounds(value: JsonObject, path: string, maxBytes: number): void {
  const fault = jsonFaultOf(value);
  if (fault !== undefined) throw invalidSchema(path, fault);
  if (Buffer.byteLength(JSON.stringify(value)) > maxBytes) {
    throw invalidSchema(path, `must be at most ${maxBytes / 1024} KiB as compact JSON`);
  }
}

function* strictnessFaults(root: Schema, required: string[]): Generator<Fault> {
  const { additionalProperties, patternProperties, properties } = root;
  if (additionalProperties?.literal !== false) {
    yield { path: 'inputSchema.additionalProperties', message: 'must be false in a strict skill' };
  }
  if (patternProperties?.size) {
    yield {
      path: 'inputSchema.patternProperties',
      message: 'would let in unknown keys; leave it out of a strict skill',
    };
  }
  const path = 'inputSchema.required';
  for (const name of properties?.keys() ?? []) {
    if (!required.includes(name)) yield { path, message: `must list ${pathTo('', name)} in a strict skill` };
  }
  for (const name of required) {
    if (!properties?.has(name)) yield { path, message: `lists ${pathTo('', name)}, which must be in properties too` };
  }
}

function brokenDefaults({ defaultParams, strict }: Contract, validator: Validator): Fault[] {
  return Object.entries(defaultParams).flatMap(([name, given]) => {
    const property = validator.root.properties?.get(name);
    if (!property) return [];
    const value = convertDefault(given, property, validator, strict);
    return faultsOf(validator, property, { value, path: pathTo('defaultParams', name) });
  });
}

function* roundedDefaults({ inputSchema: { properties }, defaultParams }: Contract): Generator<Fault> {
  for (const [name, given] of Object.entries(defaultParams)) {
    if (holdsRoundedNumber(given)) yield { path: pathTo('defaultParams', name), message: ROUNDED };
  }
  for (const [name, property] of isObject(properties) ? Object.entries(properties) : []) {
    const path = `${pathTo('inputSchema.properties', name)}.default`;
    if (isObject(property) && holdsRoundedNumber(property.default)) yield { path, message: ROUNDED };
  }
}

function withinBudget<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw isOverBudget(error) ? invalidSchema(path, 'takes too much work to check; make it smaller or simpler') : error;
  }
}

/** Refuses a bad contract with `invalid_schema`. The rest of this library assumes it passed. */
export function checkContract(contract: Contract): void {
  checkBounds(contract.inputSchema, 'inputSchema', MAX_SCHEMA_BYTES);
  checkBounds(contract.defaultParams, 'defaultParams', MAX_DEFAULTS_BYTES);
  const validator = withinBudget('inputSchema', () => validatorOf(contract));
  if (!typesOf(validator.root).includes('object')) {
    throw invalidSchema('inputSchema.type', 'must be "object", with a property for each parameter');
  }
  const faults = [
    ...(contract.strict ? strictnessFaults(validator.root, parametersOf(contract).required) : []),
    ...roundedDefaults(contract),
    ...withinBudget('defaultParams', () => validator.metered(() => brokenDefaults(contract, validator))),
  ];
  if (faults.length > 0) throw refusalOf('invalid_schema', faults.slice(0, MAX_FAULTS));
}
