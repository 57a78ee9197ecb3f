import type { SkillContent } from '#client';
import { type Parameter, parametersOf, textParameterOf } from './parameters.js';

type Contract = Pick<SkillContent, 'inputSchema' | 'defaultParams' | 'strict'>;

const mustBeGiven = (parameter?: Parameter) => parameter?.isRequired === true && parameter.defaultValue === undefined;

const constraintsOf = (schema: object) =>
  JSON.stringify({ ...schema, title: undefined, description: undefined, examples: undefined, default: undefined });

/**
 * Whether an unsaved edit may make a call fail. The server gives exact reasons only for saved versions,
 * so here any change to a constraint counts, even one that accepts more.
 */
export function mayBreak(before: Contract, after: Contract): boolean {
  const [was, is] = [parametersOf(before), parametersOf(after)];
  const namesake = (parameters: Parameter[], { name }: Parameter) => parameters.find((it) => it.name === name);
  const outer = ({ inputSchema }: Contract) =>
    constraintsOf({ ...inputSchema, properties: undefined, required: undefined });
  return (
    (after.strict && !before.strict) ||
    outer(before) !== outer(after) ||
    (was.length > 0 && textParameterOf(before) !== textParameterOf(after)) ||
    is.some((now) => mustBeGiven(now) && !mustBeGiven(namesake(was, now))) ||
    was.some((old) => {
      const now = namesake(is, old);
      return now === undefined || constraintsOf(old.schema) !== constraintsOf(now.schema);
    })
  );
}
