import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { describe } from 'vitest';

const LAUNCHER = fileURLToPath(new URL('../../scripts/presidio.sh', import.meta.url));

export interface Recognizer {
  /** The base URL, under which `POST /analyze` answers. */
  url: string;
  stop(): Promise<void>;
}

/** For tests that call `startRecognizer`. Without Presidio they are skipped, or fail if `CI` is `true`. */
export function describeRecognizer(name: string, suite: () => void): void {
  const isMissing = spawnSync('bash', [LAUNCHER, '--check']).status !== 0;
  const reason = `"${name}" needs Presidio. Run scripts/presidio.sh --install.`;
  if (isMissing && process.env.CI === 'true') throw new Error(reason);
  if (isMissing) console.warn(`Skipping: ${reason}`);
  describe.skipIf(isMissing)(name, suite);
}

/** Starts the real Presidio analyzer on a free loopback port, and resolves once its model is loaded. */
export async function startRecognizer(): Promise<Recognizer> {
  const child = spawn('bash', [LAUNCHER, '0'], { stdio: ['ignore', 'pipe', 'pipe'] });
  const closed = once(child, 'close');
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const stop = async () => {
    process.off('exit', kill);
    kill();
    await closed;
  };

  let errors = '';
  child.stderr.on('data', (chunk) => (errors = `${errors}${chunk}`.slice(-8000)));
  for await (const line of createInterface(child.stdout)) {
    if (line.startsWith('http://')) return { url: line, stop };
  }
  await stop();
  throw new Error(`Presidio ended while starting:\n${errors}`);
}
