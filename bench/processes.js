// Starts, watches and stops the processes of a benchmark. It reads /proc, so it needs Linux.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const START_PATIENCE_MS = 300_000;
const STOP_PATIENCE_MS = 30_000;
const KEPT_OUTPUT_LENGTH = 8000;
const TICKS_PER_SECOND = 100;

export const OPERATOR_KEY = randomBytes(32).toString('hex');
const SEAL_KEY = randomBytes(32).toString('base64');

const running = new Set();
const scratch = mkdtempSync(join(tmpdir(), 'skillog-bench-'));

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1));
process.on('exit', () => {
  for (const { pid } of running) signalGroup(pid, 'SIGKILL');
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

export const pathOf = (fromRoot) => fileURLToPath(new URL(`../${fromRoot}`, import.meta.url));

/** An empty folder that is deleted at exit. */
export const newFolder = () => mkdtempSync(join(scratch, 'data-'));

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/**
 * Resolves to `{pid, ready, stop}` once `readiness`, given the output so far, answers with something: that is `ready`.
 * The process leads a group of its own, so that its children end with it, at the latest when this one exits.
 */
export async function start(command, args, readiness, env = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(SKILLOG|MLFLOW)_/.test(name));
  const options = { cwd: newFolder(), env: { ...Object.fromEntries(inherited), ...env }, detached: true };
  const child = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  await once(child, 'spawn');
  const exit = once(child, 'exit');
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => (output = (output + chunk).slice(-KEPT_OUTPUT_LENGTH)));
  }
  const started = {
    pid: child.pid,
    async stop(signal = 'SIGTERM') {
      if (!running.has(started)) return;
      signalGroup(child.pid, signal);
      await Promise.race([exit, sleep(STOP_PATIENCE_MS, undefined, { ref: false })]);
      signalGroup(child.pid, 'SIGKILL');
      await exit;
      running.delete(started);
    },
  };
  running.add(started);

  const deadline = performance.now() + START_PATIENCE_MS;
  while (!(started.ready = await readiness(output))) {
    if ((child.exitCode ?? child.signalCode) !== null || performance.now() > deadline) {
      await started.stop();
      throw new Error(`${command} ${args.join(' ')} did not start:\n${output}`);
    }
    await sleep(10);
  }
  return started;
}

/** The built `skillog serve` on a free port, once it has caught up: `{pid, url, stop}`. Without `--data`, a new folder. */
export async function startSkillog(flags = [], env = {}) {
  const { pid, ready, stop } = await start(
    process.execPath,
    [pathOf('bin/skillog.js'), 'serve', '--port', '0', ...flags],
    (output) => /Skillog is ready at (\S+) /.exec(output)?.[1],
    { SKILLOG_OPERATOR_KEY: OPERATOR_KEY, SKILLOG_SEAL_KEY: SEAL_KEY, ...env },
  );
  return { pid, url: ready, stop };
}

/** Stops the processes that `work` started, once it has ended. */
export async function stoppingAfter(work) {
  const earlier = new Set(running);
  try {
    return await work();
  } finally {
    await Promise.all([...running].filter((it) => !earlier.has(it)).map(({ stop }) => stop()));
  }
}

/** User and system time so far, of all threads, with that of every descendant. */
export function cpuSecondsOf(pid) {
  const all = readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? statOf(name) : []));
  const root = all.find((stat) => stat.pid === pid);
  if (root === undefined) throw new Error(`Process ${pid} has ended`);
  const ticksOf = (stat) =>
    all.filter(({ parent }) => parent === stat.pid).reduce((sum, child) => sum + ticksOf(child), stat.ticks);
  return ticksOf(root) / TICKS_PER_SECOND;
}

export const residentMibOf = (pid) => /^VmRSS:\s*(\d+) kB/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;

function statOf(pid) {
  try {
    const line = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = line.slice(line.lastIndexOf(')') + 2).split(' ', 15);
    const [user, system, reapedUser, reapedSystem] = fields.slice(11).map(Number);
    return { pid: Number(pid), parent: Number(fields[1]), ticks: user + system + reapedUser + reapedSystem };
  } catch {
    // It ended after the listing.
    return [];
  }
}

function signalGroup(pid, signal) {
  try {
    process.kill(-pid, signal);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}
