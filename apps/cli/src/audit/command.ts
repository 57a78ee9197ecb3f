import { type Command, InvalidArgumentError } from 'commander';
import { clientCommand, commandGroup, seqNumber } from '../arguments/declare.js';
import { type CommonOptions, inSession } from '../session/session.js';
import { printJson, printText, say } from '../terminal/output.js';
import { exportRecords } from './export.js';
import { describeProof, verifyFile, type VerifyOptions } from './verify.js';

const FILE = 'an export, or - for standard input';
const HEAD = 'what `skillog audit head` printed, at the export or any time before';

export function auditCommand(): Command {
  const commands = [exportCommand(), head(), verify(), replay()];
  return commandGroup('audit', "Export, prove and replay the org's history", 'skillog audit head', commands);
}

const exportCommand = () =>
  clientCommand('export', "Write the org's accepted records to standard output, as JSON Lines")
    .example('skillog audit export > audit.jsonl')
    .action(() => inSession('member', {}, ({ client }) => exportRecords(client)));

const head = () =>
  clientCommand('head', "Print the hash of the org's latest commit, to keep outside Skillog")
    .example('skillog audit head > head.txt')
    .asMember(async ({ client }, options: CommonOptions) => {
      const latest = await client.audit.head();
      if (options.json) {
        printJson(latest);
      } else {
        printText(latest.hash);
        say(`This hash proves all history up to commit ${latest.n} (event ${latest.seq}). Keep it outside Skillog.`);
      }
    });

const verify = () =>
  clientCommand('verify', 'Check an export for tampering, with no server and no key')
    .example('skillog audit verify audit.jsonl --head "$(cat head.txt)"')
    .argument('<file>', FILE)
    .option('--head <hash>', HEAD, parseHead)
    .action(async (file: string, options: VerifyOptions) => {
      const verified = await verifyFile(file, options);
      if (options.json) printJson(verified);
      else printText(describeProof(verified).join('\n'));
    });

const replay = () =>
  clientCommand('replay', 'Verify an export, and list the skills as they were at an event, with who approved them')
    .example('skillog audit replay audit.jsonl --at 120')
    .argument('<file>', FILE)
    .option('--at <seq>', 'the last event to apply; default: the last in the file', seqNumber)
    .option('--head <hash>', HEAD, parseHead)
    .action(async (file: string, options: VerifyOptions & { at?: number }) => {
      // The domain is slow to load, and no other client command needs it.
      const { replayFile } = await import('./replay.js');
      await replayFile(file, options);
    });

function parseHead(text: string): string {
  const hash = text.trim().toLowerCase();
  if (/^[0-9a-f]{64}$/.test(hash)) return hash;
  throw new InvalidArgumentError('A head is 64 hexadecimal digits, as `skillog audit head` prints it.');
}
