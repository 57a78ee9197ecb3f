import type { Warning } from '#api';
import { type Contract, validatorOf } from './contract.js';
import { parametersOf } from './parameters.js';
import { pathTo } from './path.js';
import { conjunctsOf, reachable, type Schema, unionsOf } from './schema.js';

const formsOf = (schema: Schema) => [...conjunctsOf(schema), ...unionsOf(schema).flat()];

const isDescribed = (property: Schema) => reachable(property, formsOf).some(({ description }) => description?.trim());

const holdsObject = (property: Schema) =>
  reachable(property, (schema) => [...formsOf(schema), ...(schema.prefixItems ?? []), schema.items ?? schema]).some(
    ({ assertions, properties }) => properties !== undefined || [assertions.type].flat().includes('object'),
  );

/** What would make a skill easier to call. `usedNames` are the placeholders of its template. */
export function adviseOnContract(contract: Contract, usedNames: ReadonlySet<string>): Warning[] {
  const { properties } = validatorOf(contract).root;
  const { declared, required, hasDefault } = parametersOf(contract);
  const warnings: Warning[] = [];
  for (const name of declared) {
    const property = properties?.get(name);
    const path = property?.path ?? pathTo('defaultParams', name);
    const advise = (code: string, advice: string) => {
      warnings.push({ code, path, message: `The parameter ${pathTo('', name)} ${advice}` });
    };
    if (property && !isDescribed(property)) {
      advise('missing_description', 'has no description; add one, so that people and models know what to give');
    }
    if (!usedNames.has(name)) advise('unused_parameter', 'is never used; put it in the template, or remove it');
    if (property && holdsObject(property)) {
      advise('nested_object', 'holds a nested object; flat parameters are easier to type and to fill in');
    }
    if (required.includes(name) && hasDefault(name)) {
      advise('required_with_default', 'is required but has a default, so a call can leave it out');
    }
  }
  const known = new Set(declared);
  for (const name of required.filter((name) => !known.has(name))) {
    const message = `${pathTo('', name)} is required but is not in properties, so no slash command can give it; declare it, or correct the name`;
    warnings.push({ code: 'undeclared_required', path: 'inputSchema.required', message });
  }
  return warnings;
}
