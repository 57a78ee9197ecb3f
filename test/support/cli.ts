import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { BIN, cleanEnv } from './server.js';

export interface CliOptions {
  cwd: string;
  env?: Record<string, string>;
  input?: string | Buffer;
}

/** The built `skillog` command, as someone with this folder and these variables would run it. */
export function cliOf(options: CliOptions) {
  const start = (...args: string[]) =>
    spawn(process.execPath, [BIN, ...args], {
      cwd: options.cwd,
      env: { ...cleanEnv(), VISUAL: '', EDITOR: '', ...options.env },
    });

  async function run(...args: string[]) {
    const child = start(...args);
    // A command that refuses its input stops reading it.
    child.stdin.on('error', () => undefined).end(options.input);
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    return { code, stdout, stderr };
  }

  async function expecting(code: number, args: string[]) {
    const result = await run(...args);
    if (result.code !== code) throw new Error(`skillog ${args.join(' ')} ended with ${result.code}:\n${result.stderr}`);
    return result;
  }

  return {
    start,
    run,
    ok: (...args: string[]) => expecting(0, args),
    json: async (...args: string[]) => JSON.parse((await expecting(0, [...args, '--json'])).stdout),
    /** What a command that must fail says. */
    refusal: async (...args: string[]) => (await expecting(1, args)).stderr,
    with: (more: Partial<CliOptions>) => cliOf({ ...options, ...more, env: { ...options.env, ...more.env } }),
  };
}
