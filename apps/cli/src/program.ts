import { type Command, CommanderError } from 'commander';
import { messageOf, VERSION } from '#server/config';
import { auditCommand } from './audit/command.js';
import { backupCommand, loadCommand } from './backup/commands.js';
import { catalogCommand } from './commands/catalog.js';
import { createCommand, forkCommand } from './commands/create.js';
import { deleteCommand, eraseCommand, restoreCommand } from './commands/delete.js';
import { diffCommand, historyCommand, rollbackCommand } from './commands/history.js';
import { editCommand } from './commands/edit.js';
import { eventsCommand, feedCommand } from './commands/events.js';
import { groupCommand } from './commands/group.js';
import { keyCommand } from './commands/key.js';
import { labelCommand } from './commands/label.js';
import { listCommand } from './commands/list.js';
import { maskCommand, unmaskCommand } from './commands/mask.js';
import { memberCommand } from './commands/member.js';
import { orgCommand, quotaCommand } from './commands/org.js';
import { policyCommand } from './commands/policy.js';
import { mcpCommand, runCommand } from './commands/run.js';
import { showCommand } from './commands/show.js';
import { subscribeCommand, subscriptionCommand } from './commands/subscription.js';
import { webhookCommand } from './commands/webhook.js';
import { workspaceCommand } from './commands/workspace.js';
import { commandGroup } from './arguments/declare.js';
import { exportCommand, importCommand, lintCommand, syncCommand } from './files/commands.js';
import { installCommand, outdatedCommand, uninstallCommand, updateCommand } from './install/commands.js';
import { loginCommand, logoutCommand } from './login/commands.js';
import { reviewCommand } from './reviews/command.js';
import { reviewRuleCommand } from './reviews/rules.js';
import { serveCommand } from './serve.js';
import { type Io, io, withIo } from './terminal/io.js';
import { Failure, inertText, say } from './terminal/output.js';
import { usageCommand } from './usage/command.js';

const COMMANDS = [
  serveCommand,
  loginCommand,
  logoutCommand,
  createCommand,
  editCommand,
  listCommand,
  showCommand,
  deleteCommand,
  runCommand,
  usageCommand,
  installCommand,
  updateCommand,
  outdatedCommand,
  uninstallCommand,
  importCommand,
  exportCommand,
  syncCommand,
  lintCommand,
  mcpCommand,
  historyCommand,
  diffCommand,
  rollbackCommand,
  restoreCommand,
  labelCommand,
  reviewCommand,
  reviewRuleCommand,
  eraseCommand,
  forkCommand,
  eventsCommand,
  feedCommand,
  subscribeCommand,
  subscriptionCommand,
  maskCommand,
  unmaskCommand,
  policyCommand,
  auditCommand,
  quotaCommand,
  orgCommand,
  memberCommand,
  groupCommand,
  workspaceCommand,
  keyCommand,
  catalogCommand,
  webhookCommand,
  backupCommand,
  loadCommand,
];

const DESCRIPTION = `Prompt templates that a team calls as slash commands.

Commands use SKILLOG_URL and SKILLOG_KEY, or else what \`skillog serve\` saved in this folder or one above,
or else your \`skillog login\`.`;

/** Commander keeps the flags that it parsed, so each run needs a new program. */
export function createProgram(): Command {
  const commands = COMMANDS.map((declare) => declare());
  const program = commandGroup('skillog', DESCRIPTION, 'skillog run "/translate Ciao mondo"', commands);
  // Without positional options, `--version` would print the version even as another flag's value.
  program.version(VERSION).enablePositionalOptions();
  connectToIo(program, program.name());
  return program;
}

/** Runs the command that `args` name. A failure is printed, and sets the exit code of `given`. */
export const run = (args: string[], given: Io): Promise<void> =>
  withIo(given, async () => {
    try {
      await createProgram().parseAsync(args, { from: 'user' });
    } catch (error) {
      // Commander throws after it has printed help, the version or a usage error.
      io.exitCode = error instanceof CommanderError ? error.exitCode : 1;
      if (error instanceof CommanderError) return;
      say(`error: ${messageOf(error)}`, ...(error instanceof Failure ? error.advice : []));
    }
  });

function connectToIo(command: Command, words: string): void {
  command.exitOverride().showHelpAfterError(`See \`${words} --help\`.`);
  command.configureOutput({
    writeOut: (text) => io.stdout.write(text),
    writeErr: (text) => io.stderr.write(text),
    outputError: (message, write) => write(inertText(message)),
  });
  for (const child of command.commands) connectToIo(child, `${words} ${child.name()}`);
}
