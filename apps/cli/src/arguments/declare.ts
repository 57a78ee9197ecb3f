import { Command, InvalidArgumentError, Option } from 'commander';
import type * as api from '#api';
import type { Caller } from '../session/connection.js';
import { inSession, type Session } from '../session/session.js';

// These lists are copies, because loading `#api` would double the time that a command takes to
// start. Their types make the compiler keep them equal to the originals.
export const SCOPES: typeof api.SCOPES = ['personal', 'workspace', 'global'];
export const ORIGINS: typeof api.ORIGINS = ['custom', 'builtin', 'marketplace'];
export const TIERS: typeof api.TIERS = ['community', 'enterprise'];
export const ORG_ROLES: typeof api.ORG_ROLES = ['admin', 'member', 'auditor'];
export const WORKSPACE_ROLES: typeof api.WORKSPACE_ROLES = ['viewer', 'editor', 'owner'];
export const REVIEW_STATES: typeof api.REVIEW_STATES = ['open', 'approved', 'rejected', 'withdrawn', 'replaced'];
export const WEBHOOK_FORMATS: typeof api.WEBHOOK_FORMATS = ['cloudevents', 'slack'];
export const MAX_APPROVALS: typeof api.MAX_APPROVALS = 5;

/** A command's action. After the session, it gets the command's arguments and then its options. */
type Action<Args extends unknown[]> = (session: Session, ...args: Args) => Promise<void>;

/** Commander's `Command`, with the declarations that many of Skillog's commands share. */
export class SkillogCommand extends Command {
  private readonly examples: string[] = [];

  /** Adds a command line to the examples at the end of the help. */
  example(line: string): this {
    const { examples } = this;
    const text = () => `\n${examples.length > 1 ? 'Examples' : 'Example'}:\n  ${examples.join('\n  ')}`;
    if (examples.length === 0) this.addHelpText('after', text);
    examples.push(line);
    return this;
  }

  choice(flags: string, description: string, values: readonly string[]): this {
    return this.addOption(new Option(flags, description).choices(values));
  }

  onBehalfOf(): this {
    return this.option('--on-behalf-of <user>', 'the user that a service key acts as');
  }

  maintainer(): this {
    return this.option(
      '--maintainer <workspace>',
      'make it global, kept by the editors of this workspace, which publishes',
    );
  }

  /** Adds the argument and the flags that `findSkill` reads. */
  skillArgument(): this {
    return this.argument('<skill>', 'its slug or id').skillFilters().onBehalfOf();
  }

  /** Adds the flags that choose between skills of one slug. */
  skillFilters(): this {
    this.choice('--scope <scope>', 'where the skill is, if several have this slug', SCOPES);
    return this.option('--workspace <id>', 'the workspace that the skill is in, if several have this slug');
  }

  /** Sets an action that talks to the server with a member's key. */
  asMember<Args extends unknown[]>(action: Action<Args>): this {
    return this.actionAs('member', action);
  }

  asOperator<Args extends unknown[]>(action: Action<Args>): this {
    return this.actionAs('operator', action);
  }

  private actionAs<Args extends unknown[]>(caller: Caller, action: Action<Args>): this {
    return this.action((...args) => inSession(caller, this.opts(), (session) => action(session, ...(args as Args))));
  }
}

/** Declares a command that prints a result, and so takes `--json`. */
export const clientCommand = (name: string, description: string): SkillogCommand =>
  new SkillogCommand(name).description(description).option('--json', 'print the result as JSON');

/** Declares a command that only has subcommands, such as `skillog org`. */
export function commandGroup(name: string, description: string, example: string, commands: Command[] = []): Command {
  const group = new SkillogCommand(name).description(description).example(example);
  for (const command of commands) group.addCommand(command);
  return group;
}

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
