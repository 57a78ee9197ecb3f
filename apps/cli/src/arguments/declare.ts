import { Command, InvalidArgumentError, Option } from 'commander';
import type * as api from '#api';

// These lists are copies, because loading `#api` would double the time that a command takes to
// start. Their types make the compiler keep them equal to the originals.
export const SCOPES: typeof api.SCOPES = ['personal', 'workspace', 'global'];
export const ORIGINS: typeof api.ORIGINS = ['custom', 'builtin', 'marketplace'];
export const TIERS: typeof api.TIERS = ['community', 'enterprise'];
export const ORG_ROLES: typeof api.ORG_ROLES = ['admin', 'member'];
export const WORKSPACE_ROLES: typeof api.WORKSPACE_ROLES = ['viewer', 'editor', 'owner'];

/** Declares a command that prints a result. It has examples in its help, and takes `--json`. */
export function clientCommand(name: string, description: string, ...examples: [string, ...string[]]): Command {
  return withExamples(new Command(name).description(description), examples).option(
    '--json',
    'print the result as JSON',
  );
}

/** Declares a command that only has subcommands, such as `skillog org`. */
export function commandGroup(name: string, description: string, example: string, commands: Command[]): Command {
  const group = withExamples(new Command(name).description(description), [example]);
  for (const command of commands) group.addCommand(command);
  return group;
}

export function withExamples(command: Command, examples: string[]): Command {
  const heading = examples.length > 1 ? 'Examples:' : 'Example:';
  return command.addHelpText('after', ['', heading, ...examples].join('\n  ').replace('\n  ', '\n'));
}

export const choice = (flags: string, description: string, values: readonly string[]): Option =>
  new Option(flags, description).choices(values);

export const onBehalfOf = (): Option => new Option('--on-behalf-of <user>', 'the user that a service key acts as');

/** Collects a flag that may be given several times. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function versionNumber(text: string): number {
  if (!/^v?[1-9]\d{0,14}$/i.test(text)) throw new InvalidArgumentError('A version is a number from 1, such as 3.');
  return Number(text.replace(/^v/i, ''));
}

export function seqNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError("A seq is an event's number, such as 120.");
  return Number(text);
}

export type Pair = [name: string, value: string];

/** Collects a flag of the form `name=value` that may be given once for each name. */
export function pairs(text: string, earlier: Pair[] = []): Pair[] {
  const equals = text.indexOf('=');
  if (equals < 1) throw new InvalidArgumentError('Write it as name=value.');
  const name = text.slice(0, equals);
  if (earlier.some(([taken]) => taken === name)) throw new InvalidArgumentError(`"${name}" is given twice.`);
  return [...earlier, [name, text.slice(equals + 1)]];
}
