import { type Command, Option } from 'commander';
import { addFlags, SERVE_FLAGS } from '#server/config';
import { clientCommand, repeated, SCOPES, type SkillogCommand } from '../arguments/declare.js';
import { slugOf } from '../lookup/find-skill.js';
import type { ExportOptions, FileOptions, ImportOptions, SyncOptions } from './options.js';
import type * as formats from '#formats';

// The actions are imported on use, so that other commands start without loading the parsers.

/** A copy, because importing `#formats` is slow. Its type keeps it equal to the original. */
const FORMATS: typeof formats.FORMATS = [
  'skillog',
  'agent-skills',
  'claude',
  'copilot',
  'gemini',
  'dotprompt',
  'langfuse',
  'open-webui',
];

const withReadFlags = (command: SkillogCommand) =>
  command
    .choice('--format <format>', "the files' format, if their names do not tell", FORMATS)
    .option('--allow-secrets', 'accept what looks like a token or a private key');

/** Collects slugs, which may be written with their slash. */
const slugs = (text: string, earlier?: string[]) => repeated(slugOf(text), earlier);

const withScopeFlags = (command: SkillogCommand, scopeHelp: string) =>
  command
    .choice('--scope <scope>', scopeHelp, SCOPES)
    .option('--workspace <id>', 'the workspace of the skills')
    .onBehalfOf();

export function importCommand(): Command {
  const command = clientCommand('import', 'Make skills of prompt files, and of the prompt files in folders')
    .example('skillog import .claude/commands --dry-run')
    .example('skillog import prompts/ langfuse.json --workspace general')
    .argument('<paths...>', 'files and folders');
  return withReadFlags(withScopeFlags(command, 'who can call the skills; personal unless --workspace is given'))
    .maintainer()
    .option('--dry-run', 'say what would happen, and write nothing')
    .option('--overwrite', 'also update a skill that came from elsewhere, or was edited on the server')
    .asMember(async (session, paths: string[], options: ImportOptions) =>
      (await import('./import.js')).importFiles(session, paths, options),
    );
}

export function exportCommand(): Command {
  const command = clientCommand('export', 'Write each skill and its files to DIR/SLUG')
    .example('skillog export skills --scope global')
    .argument('<dir>', 'the folder, which is made if it is missing');
  return withScopeFlags(command, 'only the skills of this scope')
    .option('--slug <slug>', 'only this skill; repeatable', slugs)
    .option('--label <label>', 'the version with this label; by default live, unless this folder syncs the skill')
    .addOption(new Option('--latest', 'the latest version, even if it is a draft').conflicts('label'))
    .option('--source <name>', 'the name that sync is given for this folder')
    .option('--overwrite', 'also replace a file that has changes which the server lacks')
    .asMember(async (session, dir: string, options: ExportOptions) =>
      (await import('./export.js')).exportSkills(session, dir, options),
    );
}

export function syncCommand(): Command {
  const command = clientCommand('sync', "Make a folder's skills in one scope match its files")
    .example('skillog sync skills --scope global --check')
    .example('skillog sync skills --workspace general --prune --publish --note "Release 12"')
    .example('skillog sync skills --maintainer support --publish --on-behalf-of ci')
    .argument('<dir>', 'the folder of skill files');
  return withReadFlags(
    withScopeFlags(command, 'the scope to change; required unless --workspace or --maintainer is given'),
  )
    .maintainer()
    .option('--source <name>', "whose skills these are; otherwise git's origin and the folder")
    .option('--prune', "delete this source's skills that have no file")
    .option(
      '--publish',
      "move the label live, where a skill has it, to the file's content; under a rule, open a review",
    )
    .option('--check', 'show the plan, write nothing, and fail if the skills or the label live differ from the files')
    .option('--note <text>', 'why, for the history of each skill that is saved')
    .option('--overwrite', "also replace or prune this source's skills that were edited on the server")
    .option('--adopt <slug>', "take over a skill that is hand-made or another source's; repeatable", slugs)
    .option('--adopt-from <source>', "take over that source's skills that have a file here, as after a rename")
    .asMember(async (session, dir: string, options: SyncOptions) =>
      (await import('./sync.js')).sync(session, dir, options),
    );
}

export function lintCommand(): Command {
  const command = clientCommand('lint', "Check skill files by the server's rules, with no server")
    .example('skillog lint skills')
    .argument('<paths...>', 'files and folders');
  const { builtins, 'reserved-commands': commands } = SERVE_FLAGS;
  const flags = addFlags(command, { 'reserved-commands': commands, builtins });
  return withReadFlags(command).action(async (paths: string[], options: FileOptions) =>
    (await import('./lint.js')).lint(paths, flags, options),
  );
}
