import type { Warning } from '#api';
import { type Contract, parametersOf, validatorOf } from './contract.js';
import { pathTo } from './json.js';
import { combinedIn, reachable, type Schema } from './schema.js';

const isDescribed = (property: Schema) =>
  reachable(property, combinedIn).some(({ description }) => description?.trim());

const holdsObject = (property: Schema) =>
  reachable(property, (schema) => [...combinedIn(schema), ...(schema.prefixItems ?? []), schema.items ?? schema]).some(
    ({ assertions, properties }) => properties !== undefined || [assertions.type].flat().includes('object'),
  );

/** Suggests how to make a skill easier to call. `usedNames` are the template's placeholders. */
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
      advise('missing_description', 'has no description; add one, so that people and LLMs know what to give');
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
