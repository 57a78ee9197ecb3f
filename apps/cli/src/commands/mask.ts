import type { Command } from 'commander';
import { clientCommand, type SkillogCommand } from '../arguments/declare.js';
import { readText } from '../files/read-text.js';
import type { CommonOptions } from '../session/session.js';
import { Failure, printJson, printText, say } from '../terminal/output.js';

interface TextOptions extends CommonOptions {
  file?: string;
}

const textCommand = (name: string, description: string): SkillogCommand =>
  clientCommand(name, description)
    .argument('[text...]', 'the text; without it, standard input')
    .option('--file <path>', 'read the text from a UTF-8 file');

async function textOf(words: string[], { file }: TextOptions): Promise<string> {
  if (words.length === 0 || words.join() === '-') return readText(file ?? '-');
  if (file !== undefined) throw new Failure('Give the text or --file, not both.');
  return words.join(' ');
}

export const maskCommand = (): Command =>
  textCommand('mask', "Mask a text under the org's policy")
    .example('skillog mask "Write to ana@example.com"')
    .example('skillog mask --file ticket.txt --json')
    .option('--sealed <sealed>', 'continue the numbering of an earlier answer')
    .onBehalfOf()
    .asMember(async ({ user }, words: string[], options: TextOptions & { sealed?: string }) => {
      const result = await user.calls.mask({ text: await textOf(words, options), sealed: options.sealed });
      if (options.json) {
        printJson(result);
        return;
      }
      printText(result.text);
      say(result.sealed === null ? 'Nothing was masked.' : `An admin can unmask it with --sealed ${result.sealed}`);
    });

export const unmaskCommand = (): Command =>
  textCommand('unmask', 'Put the originals back into a masked text; for admins, and recorded')
    .example('skillog unmask "Write to [EMAIL_1]" --sealed v1.… --reason "Abuse report"')
    .requiredOption('--sealed <sealed>', 'from the answer that masked it')
    .requiredOption('--reason <text>', 'why, for the journal')
    .asMember(async ({ client }, words: string[], options: TextOptions & { sealed: string; reason: string }) => {
      const { sealed, reason } = options;
      const result = await client.dlp.unmask({ text: await textOf(words, options), sealed, reason });
      if (options.json) printJson(result);
      else printText(result.text);
      if (result.unknownMasks) say(`The sealed value does not hold ${result.unknownMasks.join(', ')}.`);
    });
