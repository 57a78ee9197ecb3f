import { isDeepStrictEqual } from 'node:util';
import type { JsonObject, SkillContent } from '#client';
import { placeholdersOf } from '#template';
import { propertiesOf } from './parameters.js';

export type TemplateFields = Pick<SkillContent, 'template' | 'inputSchema' | 'defaultParams' | 'strict'>;

/**
 * Makes a string parameter of each placeholder, required unless it has a default, and keeps its
 * description. The text after `/slug` fills the first required parameter, so `input` goes first and
 * parameters with defaults go last.
 */
export function inferSchema({ template, inputSchema, defaultParams, strict }: TemplateFields): JsonObject {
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

/** Whether the schema equals what `inferSchema` gives, so inferring it again loses nothing. */
export function hasInferredSchema(skill: TemplateFields): boolean {
  return isDeepStrictEqual({ type: 'object', properties: {}, required: [], ...skill.inputSchema }, inferSchema(skill));
}
