import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { run as runProgram } from '../../apps/cli/src/program.js';
import { BIN, cleanEnv } from './server.js';

export interface CliOptions {
  cwd: string;
  env?: Record<string, string>;
  input?: string | Buffer;
  /** Whether `input` counts as typed at a terminal. It does not go with `ownProcess`. */
  terminal?: boolean;
  /** For a command that hands its streams on, to an editor or to MCP, or that must run beside other work. */
  ownProcess?: boolean;
}

const envOf = ({ env }: CliOptions) => ({ ...cleanEnv(), VISUAL: '', EDITOR: '', ...env });

const spawnCommand = (args: string[], options: CliOptions) =>
  spawn(process.execPath, [BIN, ...args], { cwd: options.cwd, env: envOf(options) });

async function runInOwnProcess(args: string[], options: CliOptions) {
  const child = spawnCommand(args, options);
  // A command that refuses its input stops reading it.
  child.stdin.on('error', () => undefined).end(options.input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr };
}

let lastCommand: Promise<unknown> = Promise.resolve();

/** Commands take turns, because the process has only one working folder. */
function runInThisProcess(args: string[], options: CliOptions) {
  const running = lastCommand.then(async () => {
    const stdin = Readable.from([Buffer.from(options.input ?? '')], { objectMode: false });
    Object.assign(stdin, { isTTY: options.terminal });
    const io = { env: envOf(options), stdin, stdout: new PassThrough(), stderr: new PassThrough(), exitCode: 0 };
    const output = Promise.all([text(io.stdout), text(io.stderr)]);
    const home = process.cwd();
    process.chdir(options.cwd);
    await runProgram(args, io).finally(() => process.chdir(home));
    for (const stream of [io.stdout, io.stderr]) stream.end();
    const [stdout, stderr] = await output;
    return { code: io.exitCode, stdout, stderr };
  });
  lastCommand = running.catch(() => undefined);
  return running;
}

/** The built `skillog` command, as someone with this folder and these variables would run it. */
export function cliOf(options: CliOptions) {
  const run = (...args: string[]) => (options.ownProcess ? runInOwnProcess : runInThisProcess)(args, options);

  async function expecting(code: number, args: string[]) {
    const result = await run(...args);
    if (result.code !== code) throw new Error(`skillog ${args.join(' ')} ended with ${result.code}:\n${result.stderr}`);
    return result;
  }

  return {
    /** Always a real process, for tests of signals and pipes. */
    start: (...args: string[]) => spawnCommand(args, options),
    run,
    ok: (...args: string[]) => expecting(0, args),
    json: async (...args: string[]) => JSON.parse((await expecting(0, [...args, '--json'])).stdout),
    /** What a command that must fail says. */
    refusal: async (...args: string[]) => (await expecting(1, args)).stderr,
    with: (more: Partial<CliOptions>) => cliOf({ ...options, ...more, env: { ...options.env, ...more.env } }),
  };
}
