import type { Command } from 'commander';
import { addFlags, type GivenFlags, STORE_FLAGS } from '#server/config';
import { clientCommand } from '../arguments/declare.js';

const MORE_HELP = '\nNo key is needed. As with `serve`, each flag is also a variable: --data is SKILLOG_DATA.';

type Action = (file: string, flags: GivenFlags, options: { json?: boolean }) => Promise<void>;

/** The action is imported on use, so that other commands start without Kafka or SQLite. */
function withStoreAction(command: Command, importAction: () => Promise<Action>): Command {
  const flags = addFlags(command, STORE_FLAGS);
  return command
    .addHelpText('after', MORE_HELP)
    .action(async (file: string, options: { json?: boolean }) => (await importAction())(file, flags, options));
}

export function backupCommand(): Command {
  const command = clientCommand('backup', 'Copy every org to a file, also beside a running server')
    .example('skillog backup skillog.backup.jsonl')
    .example('skillog backup skillog.backup.jsonl --kafka localhost:9092')
    .argument('<file>', 'a new file, or an older backup to replace');
  return withStoreAction(command, async () => (await import('./backup.js')).backup);
}

export function loadCommand(): Command {
  const command = clientCommand('load', 'Fill a new store from a backup, before any server runs on it')
    .example('skillog load skillog.backup.jsonl --data restored')
    .example('skillog load skillog.backup.jsonl --kafka localhost:9092 --partitions 6')
    .argument('<file>', 'what `skillog backup` wrote');
  return withStoreAction(command, async () => (await import('./load.js')).load);
}
