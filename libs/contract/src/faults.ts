import type { Fault, JsonObject } from '#api';
import type { Origin } from './ajv-form.js';
import { choiceOf, demandOf, demandsOf, summaryOf } from './expectations.js';
import { MAX_FAULTS } from './max-faults.js';
import { follow, type Located, pathTo } from './path.js';
import { type Schema, soleBranchFor } from './schema.js';
import type { Validator } from './validator.js';

function faultOf(keyword: string, params: JsonObject, schema: Schema, path: string): Fault {
  if (schema.verdict === false) return { path, message: 'is not allowed by the schema; leave it out' };
  switch (keyword) {
    case 'required': {
      const name = String(params.missingProperty);
      const property = schema.properties?.get(name);
      const when = typeof params.given === 'string' ? ` when ${pathTo('', params.given)} is given` : '';
      const demands = property && demandsOf(property);
      return { path: pathTo(path, name), message: `is required${when}${demands ? `, and must ${demands}` : ''}` };
    }
    case 'propertyNames':
      return {
        path: pathTo(path, String(params.propertyName)),
        message: `has a name that must ${summaryOf(schema.propertyNames ?? schema)}`,
      };
    case 'contains': {
      const { minContains = 1, maxContains } = schema.assertions;
      const range = maxContains === undefined ? `${minContains} or more` : `${minContains} to ${maxContains}`;
      return { path, message: `must have ${range} items that each must ${summaryOf(schema.contains ?? schema)}` };
    }
    case 'not':
      return { path, message: `must not ${summaryOf(schema.not ?? schema)}` };
    case 'anyOf':
      return { path, message: `must ${choiceOf(schema.anyOf ?? [])}` };
    case 'oneOf':
      return { path, message: `must ${choiceOf(schema.oneOf ?? [])} (exactly one of these)` };
    default:
      return { path, message: `must ${demandOf(keyword, schema) ?? summaryOf(schema)}` };
  }
}

function* explain(validator: Validator, schema: Schema, subject: Located): Generator<Fault> {
  for (const error of validator.errorsOf(schema, subject.value)) {
    const marks = error.parentSchema as { origin?: Origin; standsFor?: string; given?: string };
    const keyword = marks.standsFor ?? error.keyword;
    // These only repeat what another error says.
    if (!marks.origin || keyword === 'if') continue;
    const origin = marks.origin();
    const place = follow(subject, error.instancePath);
    // An error in a key, not in a value, is followed by one for `propertyNames`.
    if (error.data !== place.value) continue;
    const branches = keyword === 'anyOf' || keyword === 'oneOf' ? origin[keyword] : undefined;
    // In "an address or null", an object is surely meant as the address, and its own faults say more.
    const meant = branches && typeof place.value === 'object' && soleBranchFor(place.value, branches);
    if (meant) yield* explain(validator, meant, place);
    else yield faultOf(keyword, { ...error.params, given: marks.given }, origin, place.path);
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
