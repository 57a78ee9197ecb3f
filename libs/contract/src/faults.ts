import type { ErrorObject } from 'ajv';
import type { Fault } from '#api';
import { Origin } from './ajv-form.js';
import { choiceOf, demandOf, demandsOf, summaryOf } from './expectations.js';
import { follow, type Located, pathTo } from './path.js';
import { type Schema, soleBranchFor } from './schema.js';
import type { Validator } from './validator.js';

export const MAX_FAULTS = 100;

/** The subschema whose keyword failed. Those that only wrap a branch have none. */
function originOf({ parentSchema }: ErrorObject): Schema | undefined {
  const origin: unknown = parentSchema?.origin;
  return origin instanceof Origin ? origin.schema : undefined;
}

function faultOf(
  { keyword, params }: ErrorObject<string, Record<string, unknown>>,
  schema: Schema,
  path: string,
): Fault {
  switch (keyword) {
    case 'required':
    case 'dependentRequired': {
      const name = String(params.missingProperty);
      const property = schema.properties?.get(name);
      const when = keyword === 'required' ? '' : ` when ${String(params.property)} is given`;
      const demands = property && demandsOf(property);
      return { path: pathTo(path, name), message: `is required${when}${demands ? `, and must ${demands}` : ''}` };
    }
    case 'additionalProperties':
    case 'unevaluatedProperties':
      return {
        path: pathTo(path, String(params.additionalProperty ?? params.unevaluatedProperty)),
        message: 'is not declared, and must be left out',
      };
    case 'propertyNames':
      return {
        path: pathTo(path, String(params.propertyName)),
        message: `has a name that must ${summaryOf(schema.propertyNames ?? schema)}`,
      };
    case 'items':
    case 'unevaluatedItems':
      return { path, message: `must have at most ${String(params.limit ?? params.len)} items` };
    case 'contains': {
      const range = [params.minContains, params.maxContains ?? 'any number'].map(String).join(' to ');
      return {
        path,
        message: `must have from ${range} of items that each must ${summaryOf(schema.contains ?? schema)}`,
      };
    }
    case 'not':
      return { path, message: `must not ${summaryOf(schema.not ?? schema)}` };
    case 'anyOf':
      return { path, message: `must ${choiceOf(schema.anyOf ?? [])}` };
    case 'oneOf':
      return {
        path,
        message: `must ${choiceOf(schema.oneOf ?? [])}${params.passingSchemas ? ', but not several' : ''}`,
      };
    default:
      return { path, message: `must ${demandOf(keyword, schema) ?? summaryOf(schema)}` };
  }
}

function* explain(validator: Validator, schema: Schema, subject: Located): Generator<Fault> {
  for (const error of validator.errorsOf(schema, subject.value)) {
    const { keyword, schemaPath, instancePath, propertyName } = error;
    // These only repeat what another error says.
    if (keyword === 'if' || (propertyName !== undefined && keyword !== 'propertyNames')) continue;
    if (keyword === 'false schema' && /\/(contains|(any|one)Of\/\d+)\/else\/false schema$/.test(schemaPath)) continue;
    const place = follow(subject, instancePath);
    const origin = originOf(error);
    const branches = keyword === 'anyOf' || keyword === 'oneOf' ? origin?.[keyword] : undefined;
    // In "an address or null", an object is surely meant as the address, and its own faults say more.
    const meant = branches && typeof place.value === 'object' && soleBranchFor(place.value, branches);
    if (meant) yield* explain(validator, meant, place);
    else yield origin ? faultOf(error, origin, place.path) : { path: place.path, message: 'must be left out' };
  }
}

/** What is wrong with a value, without quoting it. Stops at one more than `MAX_FAULTS`, to show that there are more. */
export function faultsOf(validator: Validator, schema: Schema, subject: Located): Fault[] {
  const faults = new Map<string, Fault>();
  for (const fault of explain(validator, schema, subject)) {
    validator.meter.spend(1000);
    faults.set(`${fault.path} ${fault.message}`, fault);
    if (faults.size > MAX_FAULTS) break;
  }
  return [...faults.values()];
}
