import { type Fault, type JsonObject, type Refusal, refusalOf } from '#api';
import { type Contract, defaultsOf, parametersOf, validatorOf } from './contract.js';
import { Converter } from './convert.js';
import { holdsRoundedNumber, ROUNDED } from './decimal.js';
import { faultsOf } from './faults.js';
import { flatValuesOf } from './flat-schema.js';
import { jsonFaultOf, pathTo } from './json.js';
import { MAX_FAULTS } from './schema.js';
import type { Validator } from './validator.js';
import { isOverBudget } from './workload.js';

function invalidParams(faults: Fault[]): Refusal {
  const refusal = refusalOf('invalid_params', faults.slice(0, MAX_FAULTS));
  if (faults.length > MAX_FAULTS) refusal.message += `; only the first ${MAX_FAULTS} faults are listed`;
  return refusal;
}

function checkBounds(params: JsonObject): void {
  const faults: Fault[] = [];
  for (const name of Object.keys(params)) {
    const message = jsonFaultOf(params[name]);
    if (message !== undefined) faults.push({ path: pathTo('', name), message });
  }
  if (faults.length > 0) throw invalidParams(faults);
}

/** Builds the object to validate: the caller's known keys, then defaults for the rest. */
function withDefaults(contract: Contract, params: JsonObject, { mentioned }: Validator): JsonObject {
  const { strict, defaultParams } = contract;
  const { required } = parametersOf(contract);
  const merged = new Map<string, unknown>();
  for (const name of Object.keys(params)) {
    const value = params[name];
    if (value === undefined || (value === null && !strict && !required.includes(name))) continue;
    // A strict schema is closed, so it reports unknown keys along with every other fault.
    if (mentioned.has(name) || (strict && !Object.hasOwn(defaultParams, name))) merged.set(name, value);
  }
  for (const [name, value] of defaultsOf(contract)) {
    if (mentioned.has(name) && !merged.has(name)) merged.set(name, value);
  }
  return Object.fromEntries(merged);
}

function validate(validator: Validator, merged: JsonObject, converts: boolean): JsonObject {
  const { root } = validator;
  checkBounds(merged);
  // Conversion never touches a valid value, so most calls end here.
  if (validator.accepts(root, merged)) return merged;
  const value = converts ? (new Converter(validator).convert(merged, root) as JsonObject) : merged;
  checkBounds(value);
  if (converts && validator.accepts(root, value)) return value;
  throw invalidParams(faultsOf(validator, root, { value, path: '' }));
}

/**
 * Returns the value of each declared parameter that has one, or refuses with `invalid_params`.
 * `typed` is false for slash text and MCP arguments. The values are not copies: mutate none.
 */
export function resolveParams(contract: Contract, params: JsonObject, typed: boolean): Map<string, unknown> {
  const values = flatValuesOf(contract, params) ?? validatedValuesOf(contract, params, typed);
  const rounded = Object.keys(params).filter((name) => values.has(name) && holdsRoundedNumber(params[name]));
  if (rounded.length > 0) throw invalidParams(rounded.map((name) => ({ path: pathTo('', name), message: ROUNDED })));
  return values;
}

function validatedValuesOf(contract: Contract, params: JsonObject, typed: boolean): Map<string, unknown> {
  const validator = validatorOf(contract);
  const merged = withDefaults(contract, params, validator);
  let valid: JsonObject;
  try {
    valid = validator.metered(() => validate(validator, merged, !(typed && contract.strict)));
  } catch (error) {
    if (!isOverBudget(error)) throw error;
    throw invalidParams([{ path: '', message: "These parameters are too large to check against the skill's schema" }]);
  }
  const values = new Map<string, unknown>();
  for (const name of parametersOf(contract).declared) {
    if (Object.hasOwn(valid, name)) values.set(name, valid[name]);
    else if (!validator.mentioned.has(name)) {
      // The name is only in `defaultParams`, so the schema does not constrain its value.
      const given = Object.hasOwn(params, name) ? params[name] : undefined;
      checkBounds({ [name]: given });
      values.set(name, given ?? contract.defaultParams[name]);
    }
  }
  return values;
}
