import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';
import { Http } from './http.js';

export const BIN = fileURLToPath(new URL('../../bin/skillog.js', import.meta.url));

export const OPERATOR_KEY = randomBytes(24).toString('hex');
export const SECRETS = { SKILLOG_OPERATOR_KEY: OPERATOR_KEY, SKILLOG_SEAL_KEY: randomBytes(32).toString('base64') };

/** The environment without the developer's own Skillog settings. */
export const cleanEnv = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('SKILLOG_')));

const leftovers: (() => unknown)[] = [];
afterAll(async () => {
  for (const cleanUp of leftovers.splice(0).reverse()) await cleanUp();
});

/** A folder that is removed when the test file ends. */
export function tempDir() {
  const dir = mkdtempSync(join(tmpdir(), 'skillog-test-'));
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
}

/** A real `skillog serve` process, from the build. It is killed when the test file ends. */
export function launch({ args = [], env = SECRETS, cwd = tempDir() }: ServerOptions = {}) {
  const child = spawn(process.execPath, [BIN, 'serve', '--port', '0', ...args], {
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

export async function startServer(options: ServerOptions = {}) {
  const server = launch(options);
  const url = await server.ready;
  return { ...server, url, operator: new Http(url, OPERATOR_KEY) };
}

export type RunningServer = Awaited<ReturnType<typeof startServer>>;

/** What a server that must refuse to start says. */
export async function refusalToStart(options: ServerOptions) {
  const server = launch(options);
  const started = server.ready.then(
    () => Promise.reject(new Error('The server started')),
    () => server.exited,
  );
  if ((await started) !== 1) throw new Error(`The server did not end with code 1:\n${server.output.stderr}`);
  return server.output.stderr;
}
