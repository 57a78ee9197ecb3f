import type { Command } from 'commander';
import { VERSION } from '#server/config';
import { auditCommand } from './audit/command.js';
import { backupCommand, loadCommand } from './backup/commands.js';
import { createCommand } from './commands/create.js';
import { deleteCommand } from './commands/delete.js';
import { diffCommand } from './commands/diff.js';
import { editCommand } from './commands/edit.js';
import { eraseCommand } from './commands/erase.js';
import { eventsCommand } from './commands/events.js';
import { feedCommand } from './commands/feed.js';
import { forkCommand } from './commands/fork.js';
import { historyCommand } from './commands/history.js';
import { keyCommand } from './commands/key.js';
import { labelCommand } from './commands/label.js';
import { listCommand } from './commands/list.js';
import { maskCommand, unmaskCommand } from './commands/mask.js';
import { memberCommand } from './commands/member.js';
import { orgCommand } from './commands/org.js';
import { policyCommand } from './commands/policy.js';
import { quotaCommand } from './commands/quota.js';
import { restoreCommand } from './commands/restore.js';
import { rollbackCommand } from './commands/rollback.js';
import { runCommand } from './commands/run.js';
import { showCommand } from './commands/show.js';
import { subscribeCommand } from './commands/subscribe.js';
import { subscriptionCommand } from './commands/subscription.js';
import { workspaceCommand } from './commands/workspace.js';
import { commandGroup } from './arguments/declare.js';
import { exportCommand, importCommand, lintCommand, syncCommand } from './files/commands.js';
import { mcpCommand } from './mcp/command.js';
import { serveCommand } from './serve.js';
import { inertText } from './terminal/escape.js';

export const program = commandGroup(
  'skillog',
  'Prompt templates that a team calls as slash commands.\n\n' +
    'Commands use SKILLOG_URL and SKILLOG_KEY, or else what `skillog serve` saved in this folder or one above.',
  'skillog run "/translate Ciao mondo"',
  [
    serveCommand(),
    createCommand(),
    editCommand(),
    listCommand(),
    showCommand(),
    deleteCommand(),
    runCommand(),
    importCommand(),
    exportCommand(),
    syncCommand(),
    lintCommand(),
    mcpCommand(),
    historyCommand(),
    diffCommand(),
    rollbackCommand(),
    restoreCommand(),
    labelCommand(),
    eraseCommand(),
    forkCommand(),
    eventsCommand(),
    feedCommand(),
    subscribeCommand(),
    subscriptionCommand(),
    maskCommand(),
    unmaskCommand(),
    policyCommand(),
    auditCommand(),
    quotaCommand(),
    orgCommand(),
    memberCommand(),
    workspaceCommand(),
    keyCommand(),
    backupCommand(),
    loadCommand(),
  ],
)
  .version(VERSION)
  // Otherwise a `--version` anywhere, even as another flag's value, would print the version and do nothing else.
  .enablePositionalOptions();

function explainUsageErrors(command: Command, words: string): void {
  command
    .showHelpAfterError(`See \`${words} --help\`.`)
    .configureOutput({ outputError: (message, write) => write(inertText(message)) });
  for (const child of command.commands) explainUsageErrors(child, `${words} ${child.name()}`);
}

explainUsageErrors(program, program.name());
