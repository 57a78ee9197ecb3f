import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe } from 'vitest';
import { cleanEnv } from '../support/server.js';

export const inCheckout = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The first of the commands that succeeds with `probe` as its arguments. */
export const findProgram = (commands: string[][], ...probe: string[]) =>
  commands.find(([program, ...args]) => spawnSync(program, [...args, ...probe]).status === 0);

// The first Compose has no `ls`, and cannot read the file either.
export const compose =
  findProgram([['docker', 'compose']], 'version') ?? findProgram([['docker-compose']], 'ls', '--help');

/** `needs` maps the names of what the suite needs to what was found of each. */
export function describeWith(needs: Record<string, unknown>, name: string, suite: () => void) {
  const missing = Object.keys(needs).filter((need) => !needs[need]);
  const reason = `"${name}" needs ${missing.join(' and ')}.`;
  if (missing.length > 0 && process.env.CI === 'true') throw new Error(reason);
  if (missing.length > 0) console.warn(`Skipped: ${reason}`);
  describe.skipIf(missing.length > 0)(name, suite);
}

/** The services of docker-compose.yml as Compose itself reads them, with `envFile` in the place of `.env`. */
export function readServices(envFile: string) {
  const [program, ...args] = compose!;
  args.push('--file', inCheckout('docker-compose.yml'), '--env-file', envFile, 'config', '--format', 'json');
  return JSON.parse(execFileSync(program, args, { env: cleanEnv(), encoding: 'utf8' })).services;
}

/** What the Dockerfile's last stage gives to each container. */
export function readImage() {
  const stage = readFileSync(inCheckout('Dockerfile'), 'utf8')
    .replaceAll('\\\n', '')
    .split(/^FROM /m)
    .at(-1)!;
  const instruction = (start: string) => new RegExp(`^${start} (.*)$`, 'm').exec(stage)![1];
  return {
    env: Object.fromEntries(
      instruction('ENV')
        .split(' ')
        .map((pair) => pair.split('=')),
    ),
    entrypoint: JSON.parse(instruction('ENTRYPOINT')),
    command: JSON.parse(instruction('CMD')),
    healthCheck: JSON.parse(instruction('HEALTHCHECK .* CMD')),
  };
}
