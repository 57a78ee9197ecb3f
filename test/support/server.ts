import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { afterAll } from 'vitest';
import type { Timeouts } from '#limits';
import { readSettings, Server } from '#server';
import { addFlags, SERVE_FLAGS } from '#server/config';
import { allServices } from '../../apps/cli/src/serve.js';
import { Http } from './http.js';

export const BIN = fileURLToPath(new URL('../../bin/skillog.js', import.meta.url));

export const OPERATOR_KEY = randomBytes(24).toString('hex');
export const SECRETS = { SKILLOG_OPERATOR_KEY: OPERATOR_KEY, SKILLOG_SEAL_KEY: randomBytes(32).toString('base64') };

/** The environment without the developer's own Skillog settings, and with a config folder that holds no logins. */
export const cleanEnv = () => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('SKILLOG_'))),
  XDG_CONFIG_HOME: join(tmpdir(), `skillog-test-${randomBytes(8).toString('hex')}`),
});

const leftovers: (() => unknown)[] = [];
afterAll(async () => {
  for (const cleanUp of leftovers.splice(0).reverse()) await cleanUp();
});

/** A folder that is removed when the test file ends. */
export function tempDir(parent = tmpdir()) {
  const dir = mkdtempSync(join(parent, 'skillog-test-'));
  leftovers.push(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

export interface ServerOptions {
  /** Flags of `serve`. The port is a free one unless they name another. */
  args?: string[];
  /** Default: an operator key and a seal key. Pass `{}` for a laptop's first start. */
  env?: Record<string, string>;
  /** The folder to run in. Default: a new one. */
  cwd?: string;
  /**
   * Runs `skillog serve` as a real process, for a test of signals, exit codes or Node's options.
   * That costs seconds, so by default the server runs in the test's process.
   */
  ownProcess?: boolean;
  /** What that process runs in place of `skillog serve`, such as a service's own main. */
  program?: string[];
  /** For a server in the test's process, so that a test need not sit out a wait. */
  timeouts?: Partial<Timeouts>;
}

/** A busy machine must not make an answer stale or a 503, and a stop need not wait for idle clients. */
const TIMEOUTS = { barrierMs: 20_000, catchUpMs: 20_000, drainIdleMs: 10 };

/** A real `skillog serve` process, from the build. It is killed when the test file ends. */
export function launch({ args = [], env = SECRETS, cwd = tempDir(), program = [BIN, 'serve'] }: ServerOptions = {}) {
  const child = spawn(process.execPath, [...program, '--port', '0', ...args], {
    cwd,
    env: { ...cleanEnv(), ...env },
  });
  const output = { stdout: '', stderr: '' };
  child.stderr.on('data', (chunk) => (output.stderr += chunk));
  const exited = once(child, 'close').then(([code]) => code as number | null);
  const ready = new Promise<string>((resolve, reject) => {
    child.stdout.on('data', (chunk) => {
      const url = /ready at (\S+)/.exec((output.stdout += chunk))?.[1];
      if (url) resolve(url);
    });
    void exited.then((code) => reject(new Error(`The server ended with code ${code}:\n${output.stderr}`)));
  });
  ready.catch(() => undefined);

  function stop(signal: NodeJS.Signals = 'SIGTERM') {
    child.kill(signal);
    return exited;
  }
  leftovers.push(() => stop('SIGKILL'));
  return { cwd, child, output, ready, exited, stop };
}

/** A server in this process, with the settings that `skillog serve` would read. It is closed when the test file ends. */
function embed({ args = [], env = SECRETS, cwd = tempDir(), timeouts }: ServerOptions) {
  const output = { stdout: '', stderr: '' };
  const writerOf = (name: keyof typeof output) => ({ write: (text: string) => (output[name] += text) });
  let server: Server | undefined;

  async function start() {
    if ('NODE_OPTIONS' in env) throw new Error('NODE_OPTIONS needs a server with `ownProcess: true`.');
    const command = new Command().exitOverride();
    const flags = addFlags(command, SERVE_FLAGS);
    command.parse(['--port', '0', ...args], { from: 'user' });
    flags.data = resolve(cwd, flags.data ?? env.SKILLOG_DATA ?? SERVE_FLAGS.data.default);
    server = new Server(readSettings(flags, env), await allServices(), {
      timeouts: { ...TIMEOUTS, ...timeouts },
      output: { stdout: writerOf('stdout'), stderr: writerOf('stderr') },
    });
    const { url, greeting } = await server.start();
    output.stdout += greeting;
    return url;
  }

  async function stop(signal?: NodeJS.Signals) {
    if (signal) throw new Error(`${signal} needs a server with \`ownProcess: true\`.`);
    await server?.close();
  }
  leftovers.push(stop);
  return { cwd, output, ready: start(), stop };
}

export async function startServer(options: ServerOptions = {}) {
  const server = options.ownProcess ? launch(options) : embed(options);
  const url = await server.ready;
  return { ...server, url, operator: new Http(url, OPERATOR_KEY) };
}

export type RunningServer = Awaited<ReturnType<typeof startServer>>;

/** What a server that must refuse to start says: its log, and then the reason. */
export async function refusalToStart(options: ServerOptions) {
  const server = options.ownProcess ? launch(options) : embed(options);
  const error = await server.ready.then(
    () => Promise.reject(new Error('The server started')),
    (error: Error) => error,
  );
  if (!('exited' in server)) return server.stop().then(() => server.output.stderr + error.message);
  if ((await server.exited) !== 1) throw error;
  return server.output.stderr;
}
