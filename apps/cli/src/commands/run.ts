import { type Command, Option } from 'commander';
import { clientCommand, SkillogCommand } from '../arguments/declare.js';
import { readText } from '../files/read-text.js';
import { pickWorkspace } from '../lookup/placement.js';
import type { CommonOptions, Session } from '../session/session.js';
import { Failure, printJson, printText, say, warn } from '../terminal/output.js';

interface Options extends CommonOptions {
  workspace?: string;
  context?: boolean;
}

export function runCommand(): Command {
  return clientCommand('run', 'Call a skill and print its masked, compiled prompt')
    .example('skillog run "/translate Ciao mondo"')
    .example(`skillog run '/translate Ciao targetLang="Old Norse"' --context`)
    .example('git diff | skillog run /review -')
    .argument('[message...]', 'the call, as typed in a chat; standard input gives all of it, or the part marked -')
    .option('--workspace <id>', 'where to call it; otherwise your only workspace, or general')
    .addOption(new Option('--context', 'print the prompt inside its envelope, as an LLM gets it').conflicts('json'))
    .onBehalfOf()
    .asMember(run);
}

async function run(session: Session, words: string[], options: Options): Promise<void> {
  const message = await messageFrom(words.length === 0 ? ['-'] : words);
  const workspace = await pickWorkspace(session, options);
  const result = await session.user.calls.invoke(workspace, { message });

  if (options.json) printJson(result);
  else if (result.kind === 'message') printText(result.maskedMessage);
  else printText(options.context ? result.context.content : result.prompt);

  if (result.kind === 'message') say(...whyNoCall(message, workspace));
  if (result.masks.length > 0) say(`Masked: ${result.masks.map(({ mask }) => mask).join(' ')}`);
  warn(result.warnings);
}

async function messageFrom(words: string[]): Promise<string> {
  // The shell strips the quotes from `tone="very dry"`, which would leave only `very` as the value.
  const name = words
    .slice(1)
    .map((word) => /^([\p{L}\p{N}_-]+)=[^"“]*\s/u.exec(word)?.[1])
    .find(Boolean);
  if (name !== undefined) {
    throw new Failure(
      `It is not clear where the value of ${name}= ends, because the shell removes quotes.`,
      `Put the whole message in single quotes: skillog run '/slug text ${name}="two words"'`,
    );
  }
  const parts = words.at(-1) === '-' ? words.with(-1, (await readText('-')).trim()) : words;
  const message = parts.join(' ');
  if (message.trim() === '') throw new Failure('The message is empty. Try: skillog run "/translate Ciao mondo"');
  return message;
}

function whyNoCall(message: string, workspace: string): string[] {
  const [command] = /^\/\S{1,100}/.exec(message) ?? [];
  const reason =
    command === undefined ? 'a call starts with /slug' : `you can call no ${command} in the workspace ${workspace}`;
  return [`Not a skill call: ${reason}. It was masked as an ordinary message.`, '`skillog list` shows your skills.'];
}

export function mcpCommand(): Command {
  return new SkillogCommand('mcp')
    .description('Serve your skills over MCP on standard input and output, for an editor to start')
    .example('skillog mcp --workspace general')
    .option('--workspace <id>', 'where to call them; otherwise your only workspace, or general')
    .option('--tools', 'add two tools, with which an LLM can search skills and call one')
    .onBehalfOf()
    .asMember(async (session, options: { workspace?: string; tools?: boolean; onBehalfOf?: string }) => {
      const [{ bridge }, workspace] = await Promise.all([import('../mcp/bridge.js'), pickWorkspace(session, options)]);
      await bridge(session.user, workspace, options.tools);
    });
}
