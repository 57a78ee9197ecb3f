import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { promisify } from 'node:util';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    /** The image that was built from the Dockerfile, or null if no Docker engine answers. */
    image: string | null;
  }
}

export default async function setup(project: TestProject) {
  const docker = (...args: string[]) =>
    promisify(execFile)('docker', args, { cwd: project.config.root, maxBuffer: Infinity });
  const image = await docker('info').then(
    () => `skillog-test:${randomUUID()}`,
    () => null,
  );
  project.provide('image', image);
  if (image === null) return;
  await docker('build', '--tag', image, '.');
  return async () => void (await docker('image', 'rm', '--force', image));
}
