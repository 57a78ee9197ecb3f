import { isDeepStrictEqual } from 'node:util';
import type { JsonObject, SkillContent } from '#client';
import { placeholdersOf } from '#template';
import { propertiesOf } from './schema.js';

export type Contract = Pick<SkillContent, 'template' | 'inputSchema' | 'defaultParams' | 'strict'>;

/**
 * A string for each placeholder, required unless it has a default, with the description that `inputSchema` gave it.
 * Text after `/slug` fills the first required parameter, so `input` leads and those with defaults come last.
 */
export function inferSchema({ template, inputSchema, defaultParams, strict }: Contract): JsonObject {
  const hasDefault = (name: string) => Object.hasOwn(defaultParams, name);
  const rank = (name: string) => (hasDefault(name) ? 2 : 0) + (name === 'input' ? 0 : 1);
  const names = placeholdersOf(template).sort((a, b) => rank(a) - rank(b));
  const earlier = propertiesOf(inputSchema);
  const property = (name: string) => {
    const description = earlier.get(name)?.description;
    return description === undefined ? { type: 'string' } : { type: 'string', description };
  };
  return {
    type: 'object',
    properties: Object.fromEntries(names.map((name) => [name, property(name)])),
    required: strict ? names : names.filter((name) => !hasDefault(name)),
    ...(strict && { additionalProperties: false }),
  };
}

/** Whether the schema says nothing that its template does not, so that inferring it again loses nothing. */
export function hasInferredSchema(skill: Contract): boolean {
  return isDeepStrictEqual({ type: 'object', properties: {}, required: [], ...skill.inputSchema }, inferSchema(skill));
}
