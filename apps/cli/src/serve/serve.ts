import { messageOf } from '../terminal/failure.js';
import { say } from '../terminal/output.js';
import { collectGarbage } from './collect-garbage.js';
import type { GivenFlags } from './flags.js';
import { greeting } from './greeting.js';
import { Server } from './server.js';
import { readSettings } from './settings.js';

/** Longer than a write may wait for its verdict. */
const GRACE_MS = 25_000;

/** Runs a server until a signal or a failure ends it, and then ends the process. */
export async function serve(flags: GivenFlags): Promise<never> {
  const settings = readSettings(flags, process.env);
  const server = new Server(settings, collectGarbage);
  // A second signal finds no listener, and ends the process at once.
  const signal = new Promise((resolve) => ['SIGINT', 'SIGTERM'].forEach((name) => process.once(name, resolve)));
  const running = server.start().then((started) => {
    process.stdout.write(greeting(settings, started, process.argv[1] ?? ''));
    return server.failure;
  });
  try {
    await Promise.race([signal, running]);
  } catch (error) {
    say(`error: ${messageOf(error)}`);
    process.exitCode = 1;
  }
  setTimeout(() => process.exit(), GRACE_MS);
  await server.close();
  // A start that was cut short may still be waiting for a broker.
  process.exit();
}
