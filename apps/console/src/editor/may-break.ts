import type { SkillContent } from '#client';
import { type Parameter, parametersOf } from './parameters.js';

type Contract = Pick<SkillContent, 'inputSchema' | 'defaultParams' | 'strict'>;

const mustBeGiven = (parameter?: Parameter) => parameter?.isRequired === true && parameter.defaultValue === undefined;

const constraintsOf = (schema: object) =>
  JSON.stringify({ ...schema, title: undefined, description: undefined, examples: undefined, default: undefined });

/** The parameter that the text after `/slug` fills. */
const firstOf = (parameters: Parameter[]) => (parameters.find(({ isRequired }) => isRequired) ?? parameters[0])?.name;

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
    (was.length > 0 && firstOf(was) !== firstOf(is)) ||
    is.some((now) => mustBeGiven(now) && !mustBeGiven(namesake(was, now))) ||
    was.some((old) => {
      const now = namesake(is, old);
      return now === undefined || constraintsOf(old.schema) !== constraintsOf(now.schema);
    })
  );
}
