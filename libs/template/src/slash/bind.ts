import type { Fault } from '#api';
import { splitArguments } from './arguments.js';

export interface SlashParameters {
  declared: readonly string[];
  required: readonly string[];
  hasDefault(name: string): boolean;
}

/** Faults are returned, not thrown, so that a client needs no error class of the server's. */
export type Binding = { params: Record<string, string> } | { faults: Fault[] };

/** Assigns a slash command's text to parameters, as strings. No fault quotes a value. */
export function bindSlashText(text: string, parameters: SlashParameters): Binding {
  const { pairs, positional } = splitArguments(text, new Set(parameters.declared));
  const params = new Map<string, string>();
  const repeated = new Set<string>();
  for (const [key, value] of pairs) {
    if (params.has(key)) repeated.add(key);
    params.set(key, value);
  }

  const faults = [...repeated].map((path) => ({ path, message: 'is given more than once; give it once' }));
  if (positional !== undefined) {
    const target = targetOfPositional(parameters, params);
    if (target === undefined) faults.push({ path: '', message: unboundTextMessage(parameters.declared) });
    else params.set(target, positional);
  }
  return faults.length > 0 ? { faults } : { params: Object.fromEntries(params) };
}

function targetOfPositional(parameters: SlashParameters, named: ReadonlyMap<string, string>): string | undefined {
  // No template can use a name that is only in `required`, so text that went there would be lost.
  const declared = new Set(parameters.declared);
  const required = parameters.required.filter((name) => declared.has(name));
  const first = required[0] ?? parameters.declared[0];
  if (first === undefined || !named.has(first)) return first;
  return required.find((name) => !named.has(name) && !parameters.hasDefault(name));
}

function unboundTextMessage(declared: readonly string[]): string {
  if (declared.length === 0) return 'this skill has no parameters; call it with no text after the command';
  return (
    'no parameter is left for the text without a name; put a value that has spaces in quotes, as in name="two words". ' +
    `The parameters are ${declared.join(', ')}`
  );
}
