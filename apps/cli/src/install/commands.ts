import { type Command, InvalidArgumentError, Option } from 'commander';
import { clientCommand, type SkillogCommand } from '../arguments/declare.js';
import { type Agent, agentNamed, AGENTS } from './agents.js';
import type { InstallOptions } from './options.js';

// The actions are imported on use, so that other commands start without loading the parsers.

function agents(text: string, earlier: Agent[] = []): Agent[] {
  const named = text.split(',').map((name) => {
    const agent = agentNamed(name);
    if (agent) return agent;
    throw new InvalidArgumentError(`Choose from ${AGENTS.join(', ')}, or name a folder with --dir.`);
  });
  return [...earlier, ...named];
}

function tags(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',')];
}

function folder(text: string, earlier?: string): string {
  if (text === '') throw new InvalidArgumentError('Name a folder.');
  if (earlier !== undefined) throw new InvalidArgumentError('Give one --dir at a time.');
  return text;
}

const withPlaceFlags = (command: SkillogCommand) =>
  command
    .option('--agent <name>', `only the folder of this agent: ${AGENTS.join(', ')}; repeatable`, agents)
    .option('--user', "the agents' folders in your home, which hold for all your projects")
    .addOption(
      new Option('--dir <dir>', "the folder of SLUG/, in place of the agents' folders")
        .argParser(folder)
        .conflicts(['agent', 'user']),
    );

const withServerFlags = (command: SkillogCommand) =>
  withPlaceFlags(command).option('--workspace <id>', 'the workspace in which you would call the skills').onBehalfOf();

const withConsentFlags = (command: SkillogCommand) =>
  command
    .option('-y, --yes', 'ask nothing: accept scripts, hooks, tool grants and nested skills, and keep local edits')
    .option('--force', 'discard local edits, and replace a folder that Skillog did not install');

export function installCommand(): Command {
  const command = clientCommand('install', 'Write skills where coding agents look, and pin them in skillog-lock.json')
    .example('skillog install code-review pdf@beta')
    .example('skillog install --all --tag backend --agent claude-code')
    .example('skillog install    # what skillog-lock.json pins')
    .argument('[skills...]', 'each SLUG or SLUG@LABEL')
    .option('--all', 'every skill that you can call')
    .option('--tag <tag>', 'every skill that you can call and that has this tag; repeatable', tags);
  return withConsentFlags(withServerFlags(command)).asMember(
    async (session, skills: string[], options: InstallOptions) =>
      (await import('./install.js')).install(session, skills, options),
  );
}

export function updateCommand(): Command {
  const command = clientCommand('update', 'Move installed skills to the versions that a call gets now')
    .example('skillog update')
    .argument('[slugs...]', 'only these skills')
    .option('--all', 'every installed skill, which is the default');
  return withConsentFlags(withServerFlags(command)).asMember(
    async (session, slugs: string[], options: InstallOptions) =>
      (await import('./update.js')).update(session, slugs, options),
  );
}

export function outdatedCommand(): Command {
  const command = clientCommand('outdated', 'List the installed skills that differ from a call; fail if there are any')
    .example('skillog outdated')
    .argument('[slugs...]', 'only these skills');
  return withServerFlags(command).asMember(async (session, slugs: string[], options: InstallOptions) =>
    (await import('./update.js')).outdated(session, slugs, options),
  );
}

export function uninstallCommand(): Command {
  const command = clientCommand('uninstall', 'Remove installed skills, with no server')
    .example('skillog uninstall code-review')
    .argument('[slugs...]', 'the skills to remove')
    .option('--all', 'every installed skill');
  return withPlaceFlags(command)
    .option('-y, --yes', 'ask nothing, and keep a folder that has local edits')
    .option('--force', 'also remove a folder that has local edits')
    .action(async (slugs: string[], options: InstallOptions) =>
      (await import('./uninstall.js')).uninstall(slugs, options),
    );
}
